"""Follows one call into the library: its threads, its progress and its notes."""

import os
import sys
import time

from fstore._errors import InputError, report_note

_QUIET_SECONDS = 1.0  # work that ends sooner shows no progress


class Watcher:
    """A context manager, which wipes the line of progress at its end."""

    __slots__ = ("_n_jobs", "_shown", "_start", "_wanted")

    def __init__(self, n_jobs: int | None, progress: bool | None) -> None:
        self._n_jobs = n_jobs
        self._wanted = progress
        self._start = 0.0
        self._shown = ""

    def __enter__(self) -> "Watcher":
        return self

    def __exit__(self, *failure: object) -> None:
        if self._shown:
            self._show("")

    def threads(self) -> int:
        """Counts as joblib does, with 0 for every core."""
        count = self._n_jobs
        if count is None:
            # joblib sets this in its workers, so that they share the cores between them.
            shared = os.environ.get("OMP_NUM_THREADS", "")
            return int(shared) if shared.isdecimal() else 0
        if not hasattr(count, "__index__") or count == 0:
            raise InputError(f"n_jobs: expected a whole number other than 0, found {count!r}")
        return int(count) if count > 0 else max(1, len(os.sched_getaffinity(0)) + 1 + int(count))

    def note(self, message: str) -> None:
        report_note(message)

    def progress(self, step: str, done: int, total: int) -> None:
        if self._wanted is None:
            self._start = self._start or time.monotonic()
            if time.monotonic() < self._start + _QUIET_SECONDS:
                return
            self._wanted = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if self._wanted and step:
            amount = f": {100 * done // total}%" if total else f": {done:,}" if done else ""
            self._show(f"fstore: {step}{amount}")

    def _show(self, line: str) -> None:
        if line != self._shown:
            print(f"\r{line:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
            self._shown = line
