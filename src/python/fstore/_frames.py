"""Data frames in and out. Going in, a frame becomes JSON, which the library reads as any file."""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, Protocol

from fstore._errors import InputError
from fstore._texts import column_names, documents_of, values_of

if TYPE_CHECKING:
    from pandas import DataFrame

_BATCH_ROWS = 4096


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Data = str | os.PathLike[str] | ArrowStream | Iterable[Any]
Batch = tuple[Sequence[Any], Iterable[Sequence[Any]]]  # the columns' names, and some rows


def frame_of(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> DataFrame:
    import pandas

    frame = pandas.DataFrame(list(rows), columns=list(columns))
    for position, dtype in enumerate(frame.dtypes):
        # A NULL would turn a column of whole numbers into floats.
        cells = [row[position] for row in rows] if dtype == "float64" else []
        if cells and not any(isinstance(cell, float) for cell in cells):
            frame.isetitem(position, pandas.array(cells, dtype="Int64"))
    return frame


def is_pandas(data: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame | pandas.Series)


def write_json(batches: Iterable[Batch], file: IO[bytes]) -> None:
    """Writes an array with an object on each line, so that a line's number is that of its row."""
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain, separators=(",", ":")).encode
    separator = b""
    file.write(b"[")
    for given_names, rows in batches:
        names = [str(name) for name in given_names]
        if len(set(names)) != len(names):
            raise InputError(f"expected each column to have a name of its own, found {names}")
        for row in rows:
            file.write(
                separator + encode(dict(zip(names, map(_finite, row), strict=True))).encode()
            )
            separator = b",\n"
    file.write(b"]\n")


def batches_of(data: Any) -> Iterator[Batch]:
    """Takes a frame, an Arrow table or stream, a dict of columns, a list of dicts, or texts."""
    names = column_names(data)
    if names is not None and is_pandas(data):
        named = [name for name in data.index.names if name is not None and name not in names]
        data = data.reset_index(named) if named else data
        for first in range(0, len(data), _BATCH_ROWS):
            part = data.iloc[first : first + _BATCH_ROWS].astype(object)
            yield list(part.columns), part.where(part.notna(), None).to_numpy().tolist()
    elif names is not None and hasattr(data, "iter_rows"):  # Polars
        yield names, data.iter_rows()
    elif hasattr(data, "__arrow_c_stream__") and (names or not hasattr(data, "__len__")):
        import pyarrow

        yield from arrow_batches(pyarrow.RecordBatchReader.from_stream(data))
    elif isinstance(data, Mapping):
        yield list(data), zip(*map(values_of, data.values()), strict=True)
    elif (rows := values_of(data)) and all(isinstance(row, Mapping) for row in rows):
        yield from ((list(row), [list(row.values())]) for row in rows)
    else:
        yield ["text"], ([text] for text in documents_of(rows)[0])


def arrow_batches(batches: Iterable[Any]) -> Iterator[Batch]:
    for batch in batches:
        # pandas writes an index that has no name under a name like this.
        columns = zip(batch.schema.names, batch.columns, strict=True)
        kept = [column for column in columns if not column[0].startswith("__index_level_")]
        cells = (column.to_pylist() for _, column in kept)
        yield [name for name, _ in kept], zip(*cells, strict=True)


def _finite(cell: object) -> object:
    if isinstance(cell, float) and not math.isfinite(cell):
        return None if math.isnan(cell) else str(cell)
    return cell


def _plain(cell: Any) -> object:
    """For a cell of a type that JSON lacks."""
    if isinstance(cell, set | frozenset):
        return sorted(cell, key=str)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return cell.tolist() if hasattr(cell, "tolist") else str(cell)
