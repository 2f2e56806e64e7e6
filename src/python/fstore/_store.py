"""A store, with the verbs of the `fstore` command as its methods."""

from __future__ import annotations

import html
import math
import numbers
import os
import pathlib
import tempfile
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from fstore._declared import Path, Verbs
from fstore._errors import FaultFoundError, InputError, reworded
from fstore._frames import batches_of, frame_of, is_pandas, write_json
from fstore._options import as_text
from fstore._watcher import Watcher
from fstore._worker import Answer, ask

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Report:
    """A store as one web page. A notebook displays it."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe sandbox="allow-scripts" title="fstore report" '
            f'style="width: 100%; height: 80vh; border: 0" srcdoc="{html.escape(self.html)}">'
            "</iframe>"
        )


class Store(Verbs):
    """A store file. Each method is a verb of the `fstore` command, and returns its rows as a frame.

    An option such as `--min-documents 2` is written `min_documents=2`. Each call is one
    transaction, and nothing stays open between calls. Threads and `sqlite3` connections may share
    the file.
    """

    def __init__(
        self,
        path: Path,
        *,
        wait: int | None = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.path = pathlib.Path(path).absolute()
        self.wait = wait
        self.n_jobs = n_jobs
        self.progress = progress

    def __repr__(self) -> str:
        return f"fstore.open({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        pass

    def sql(self, sql: str | os.PathLike[str], /, **parameters: str | float | None) -> DataFrame:
        """Runs SQL with the fs_ functions as one transaction, and returns its last query's rows.

        Parameters
        ----------
        sql : str or pathlib.Path
            Statements, the name of a built-in query, or the path of a file of statements.
        **parameters : str, int, float or None
            A value for each parameter `:name`.
        """
        is_file = not isinstance(sql, str) or sql.endswith(".sql")
        script = pathlib.Path(sql).read_text(encoding="utf-8") if is_file else str(sql)
        values = {name: _sql_value(name, value) for name, value in parameters.items()}
        return _last_frame(self._ask("sql", [script], {}, parameters=values))

    def _call(self, verb: str, arguments: list[Any], options: dict[str, Any]) -> object:
        given = [argument for argument in arguments if argument is not None]
        if verb == "report":
            return self._report(options)
        if verb == "ingest" and not given:
            raise InputError("ingest needs paths or a data frame")
        if verb == "export" and options["output"] is None:
            raise InputError("export needs output=, the file to write")
        if not all(
            isinstance(argument, str | numbers.Integral | os.PathLike) for argument in given
        ):
            return self._call_on_data(verb, given, options)
        answer = self._ask(verb, [as_text(argument) for argument in given], options)
        return _named_frames(answer, options["table"]) if verb == "run" else _last_frame(answer)

    def _call_on_data(self, verb: str, given: list[Any], options: dict[str, Any]) -> DataFrame:
        if verb == "remove":
            raise InputError("expected each key as an argument of its own, as in remove(*keys)")
        if len(given) != 1:
            raise InputError("expected either paths, or one data frame; pass each frame by itself")
        with tempfile.TemporaryFile() as rows:
            write_json(batches_of(given[0]), rows)
            rows.seek(0)
            answer = self._ask(verb, ["-"], {**options, "format": "json"}, standard_input=rows)
        frame = _last_frame(answer)
        if verb == "predict" and is_pandas(given[0]):
            frame.index = given[0].index
        return frame

    def _report(self, options: dict[str, Any]) -> Report:
        if options["output"] is None:
            return Report(self._ask("report", [], {**options, "output": "-"}).output.decode())
        self._ask("report", [], options)
        return Report(pathlib.Path(options["output"]).read_text(encoding="utf-8"))

    def _ask(self, verb: str, arguments: list[str], options: dict[str, Any], **more: Any) -> Answer:
        with Watcher(self.n_jobs, self.progress) as watcher:
            answer = ask(str(self.path), verb, arguments, options, watcher, wait=self.wait, **more)
        if answer.found_fault:
            error = FaultFoundError(reworded("; ".join(answer.notes)))
            error.rows = _last_frame(answer)
            raise error
        answer.report_notes()
        return answer


def open(
    path: Path, *, wait: int | None = None, n_jobs: int | None = None, progress: bool | None = None
) -> Store:
    """The store at `path`. If there is none yet, the first `ingest` makes it.

    Parameters
    ----------
    wait : int
        How many seconds to wait for another writer (default: 10).
    n_jobs : int
        How many threads to use; by default every core that is available.
    progress : bool
        Show progress; by default only in a terminal or a notebook.
    """
    return Store(path, wait=wait, n_jobs=n_jobs, progress=progress)


def _last_frame(answer: Answer) -> DataFrame:
    return frame_of(*answer.tables[-1]) if answer.tables else frame_of([], [])


def _named_frames(answer: Answer, only: str | None) -> dict[str, DataFrame]:
    """Unless one table was asked for, each row starts with the name of its table."""
    if only is not None:
        return {only: _last_frame(answer)}
    return {
        rows[0][0]: frame_of(columns[1:], [row[1:] for row in rows])
        for columns, rows in answer.tables
        if rows
    }


def _sql_value(name: str, value: object) -> object:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, numbers.Integral) and -(2**63) <= int(value) < 2**63:
        return int(value)
    if isinstance(value, numbers.Real) and not math.isinf(value):
        return None if math.isnan(value) else float(value)
    raise InputError(f"{name}: expected a string, a finite number or None, found {value!r:.40}")
