"""Runs a program and measures it from outside."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Word = str | int | Path


class BenchmarkError(Exception):
    """A failure that one message explains."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    output: str = ""

    def then(self, later: "Run") -> "Run":
        """Two processes, one after the other, as one job with the output of the last."""
        return Run(self.seconds + later.seconds, max(self.peak_mib, later.peak_mib), later.output)

    def figure(self, key: str) -> float:
        """A number from the output: a JSON object, or the first of an array of them."""
        parsed = json.loads(self.output)
        return float((parsed[0] if isinstance(parsed, list) else parsed)[key])


def run(*command: Word, text: str = "", keep_output: bool = True, also_fine: int = 0) -> Run:
    """Times a whole process, with `text` as its standard input. Raises if it fails.

    `also_fine` is an exit status, beside 0, that is no failure.

    Peak memory is that of the largest process in its tree. Linux starts a child's peak at its
    parent's, so this program must stay small: leave large outputs unread, and stream corpora.
    """
    words = [str(word) for word in command]
    print(f"$ {shlex.join(words)}", file=sys.stderr)
    with (
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        source.write(text.encode())
        source.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(words, stdin=source, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, also_fine):
            errors.seek(0)
            message = errors.read().decode(errors="replace").strip()
            raise BenchmarkError(f"{words[0]} ended with status {child.returncode}: {message}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, output.read().decode() if keep_output else "")
