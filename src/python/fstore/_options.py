"""Keyword arguments as the library's options, which are text."""

import json
import os
from collections.abc import Iterable, Mapping

from fstore._errors import InputError


def as_text(value: object) -> str:
    if callable(value):
        raise InputError("a store takes no function; put its vectors in a table, and pass vectors=")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return "\n".join(f"{name}={as_text(item)}" for name, item in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(as_text, value))
    is_truth = type(value).__name__ in ("bool", "bool_")  # NumPy's too
    return str(value).lower() if is_truth else str(value)


def _categories_as_text(value: object) -> str:
    """Names and descriptions may hold any separator, so they are passed as JSON."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return as_text(value)
    if isinstance(value, Mapping):
        return json.dumps({str(name): description for name, description in value.items()})
    return json.dumps([str(name) for name in value])


def as_options(keywords: Mapping[str, object]) -> dict[str, str]:
    """Leaves out those that are None, so that the library's defaults hold."""
    return {
        name.rstrip("_").replace("_", "-"): (
            _categories_as_text(value) if name == "categories" else as_text(value)
        )
        for name, value in keywords.items()
        if value is not None
    }
