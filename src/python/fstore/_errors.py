"""The package's exceptions, and the library's failures and notes in Python's terms."""

from __future__ import annotations

import logging
import os
import re
import sys
import warnings
from typing import TYPE_CHECKING

from fstore._declared import OPTION_VALUES, VERBS
from fstore._wording import Wording

if TYPE_CHECKING:
    from types import FrameType

    from pandas import DataFrame

reworded = Wording(VERBS, OPTION_VALUES)

# Notes that start so only say what was done.
_ROUTINE = re.compile(
    r"(stored|wrote|read|verified|rebuilt) |the store is sound|this was a dry run"
    r"|a label needs (?!.*never)|no feature set or model is older|the vectors of .* of the weight"
    r"|(labels|test-labels|copies|giveaways|next): |[\d,]+ categor(y|ies): |.*: \d+ steps? run"
)


class Error(Exception):
    """The base of fstore's exceptions."""


class InputError(Error, ValueError):
    """The data or an option is wrong. A store is left as it was."""


class MissingFileError(InputError, FileNotFoundError):
    """A store or an input file does not exist."""


class StoreError(Error):
    """SQLite refused a statement, or could not use the file. The store is left as it was."""


class StoreBusyError(StoreError, TimeoutError):
    """Another connection held the store for longer than `wait` seconds."""


class FaultFoundError(StoreError):
    """A verb such as `check` or `verify` found a fault. `rows` holds its result."""

    rows: DataFrame


class FstoreWarning(UserWarning):
    """A caution from the library, such as that a model is older than its data."""


def error_of(kind: str, message: str) -> Exception:
    """The exception for a failure that the native code reports."""
    if kind == "option":
        name, _, problem = message.partition(":")
        return InputError(f"{name.replace('-', '_')}:{reworded(problem)}")
    if re.search(r"no such (file|store)", message, re.IGNORECASE):
        return MissingFileError(reworded(message))
    kinds = {"busy": StoreBusyError, "store": StoreError, "memory": MemoryError}
    return kinds.get(kind, InputError)(reworded(message))


def report_note(message: str, routine: bool = False) -> None:
    """Logs a routine note, and warns of any other at the line that called the package."""
    if routine or _ROUTINE.match(message):
        logging.getLogger("fstore").info("%s", reworded(message))
        return
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn(reworded(message), FstoreWarning, stacklevel=level)
