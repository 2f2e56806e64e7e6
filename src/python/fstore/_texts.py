"""Lists, arrays and columns as the texts that the library takes."""

from collections.abc import Iterable
from typing import Any

from fstore._errors import InputError

Texts = Iterable[Any]

# The texts, and their titles or else nothing.
Documents = tuple[tuple[str, ...], tuple[str, ...]]


def values_of(column: Any) -> list[Any]:
    """Python's own values, from a column of NumPy, pandas, Polars or Arrow, or any iterable."""
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def column_names(table: Any) -> list[Any] | None:
    """None unless it is a data frame or an Arrow table."""
    names = getattr(table, "column_names", getattr(table, "columns", None))
    return list(names) if names is not None and len(getattr(table, "shape", ())) == 2 else None


def documents_of(texts: Any) -> Documents:
    """Takes one column of texts, or a data frame with the columns `title` and `text`."""
    if type(texts) in (list, tuple):
        return _strings(texts, "text"), ()
    if isinstance(texts, str | bytes):
        raise InputError("expected a list or a column of texts, found one string")
    if hasattr(texts, "toarray"):
        raise InputError("expected texts, found a sparse matrix")
    names = column_names(texts)
    if names is None:
        if not isinstance(texts, Iterable) and hasattr(texts, "__array__"):
            texts = texts.__array__()
        shape = getattr(texts, "shape", ())
        if len(shape) > 1 and shape[1:] != (1,):
            raise InputError(f"expected one column of texts, found an array of shape {shape}")
        return _strings(values_of(texts[:, 0] if len(shape) == 2 else texts), "text"), ()
    if len(names) == 1:
        return _strings(values_of(texts[names[0]]), "text"), ()
    if sorted(map(str, names)) != ["text", "title"]:
        raise InputError(f"expected one column, or the columns 'title' and 'text', found {names}")
    return _strings(values_of(texts["text"]), "text"), _strings(values_of(texts["title"]), "title")


def _strings(values: Iterable[Any], noun: str) -> tuple[str, ...]:
    strings = tuple(values)
    for position, value in enumerate(strings):
        if not isinstance(value, str):
            raise InputError(
                f"{noun} {position}: expected a string, found {value!r:.40}; "
                "decode bytes, and fill in missing values with ''"
            )
    return strings
