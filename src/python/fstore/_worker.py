"""Runs a verb in a process of its own, which keeps its file locks apart from those of `sqlite3`.

src/python/worker.h is the other end, and gives the reason in full.
"""

import json
import math
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from fstore.__main__ import COMMAND, environment
from fstore._errors import StoreError, error_of, report_note
from fstore._options import as_options
from fstore._watcher import Watcher

_decode = json.JSONDecoder(object_hook=lambda number: number["infinite"] * math.inf).decode


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]


@dataclass
class Answer:
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # the notes that head a table
    output: bytes = b""  # what the command would print, other than its rows
    found_fault: bool = False

    def report_notes(self) -> None:
        for note in self.notes:
            report_note(note, routine=note in self.titles)


def ask(
    store: str,
    verb: str,
    arguments: Sequence[str],
    options: Mapping[str, object],
    watcher: Watcher,
    *,
    wait: int | None = None,
    parameters: Mapping[str, object] | None = None,
    standard_input: IO[bytes] | None = None,
) -> Answer:
    """If this raises, the process has ended, and has undone any unfinished change."""
    request = {
        "store": store,
        "verb": verb,
        "arguments": arguments,
        "options": as_options(options),
        "common": as_options({"wait": wait, "threads": watcher.threads() or None}),
        "parameters": parameters,
    }
    encoded = json.dumps(request, ensure_ascii=False, allow_nan=False).encode()
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        # In its own process group it gets no Ctrl-C, so Python's handler decides what that means.
        process = subprocess.Popen(
            [COMMAND, "--for-python", str(theirs.fileno())],
            stdin=standard_input or subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            pass_fds=[theirs.fileno()],
            env=environment(),
            process_group=0,
        )
        try:
            theirs.close()
            ours.settimeout(None)
            ours.sendall(encoded)
            ours.shutdown(socket.SHUT_WR)
            answer = _read_replies(ours, watcher)
        except BaseException:
            process.terminate()
            raise
        finally:
            process.wait()
        if answer is None:
            said = os.pread(errors.fileno(), 1000, 0).decode(errors="replace").strip()
            raise StoreError(f"fstore's process ended with status {process.returncode}: {said}")
        output.seek(0)
        answer.output = output.read()
        return answer


def _lines(connection: socket.socket) -> Iterator[str]:
    # A plain wait would miss Ctrl-C once a library such as Polars has set its own handler.
    connection.settimeout(0.1)
    pending = bytearray()
    while True:
        try:
            received = connection.recv(1 << 16)
        except TimeoutError:
            continue
        if not received:
            return
        pending += received
        if b"\n" in received:
            *lines, pending = pending.split(b"\n")
            yield from (line.decode() for line in lines)


def _read_replies(connection: socket.socket, watcher: Watcher) -> Answer | None:
    """None if the process ends before it has answered."""
    answer = Answer()
    for line in _lines(connection):
        kind, value = _decode(line)
        if kind == "row":
            answer.tables[-1].rows.append(value)
        elif kind == "columns":
            answer.tables.append(Table(value, []))
        elif kind == "note":
            answer.notes.append(value)
            table = answer.tables[-1] if answer.tables else None
            if table and table.columns[0] == "table" and not table.rows:
                answer.titles.append(value)
        elif kind == "progress":
            watcher.progress(*value)
        elif kind == "error":
            raise error_of(*value)
        else:
            answer.found_fault = value
            return answer
    return None
