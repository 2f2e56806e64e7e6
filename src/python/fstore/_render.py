"""Data frames as tables and figures for a paper, written as the command writes them."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from fstore.native import core

if TYPE_CHECKING:
    from pandas import DataFrame


def to_markdown(frame: DataFrame, *, digits: int = 4) -> str:
    """The frame as a Markdown table, with that many decimals. No text is taken for markup."""
    return core.to_markdown(*_table_of(frame), digits)


def to_latex(frame: DataFrame, *, digits: int = 4) -> str:
    """The frame as a LaTeX tabular, with that many decimals. No text is taken for markup."""
    return core.to_latex(*_table_of(frame), digits)


def to_svg(
    frame: DataFrame,
    *,
    x: str = "",
    y: str | Sequence[str] = "",
    series: str = "",
    kind: Literal["line", "bar", ""] = "",
    log_x: bool = False,
    low: str = "",
    high: str = "",
    title: str = "",
    x_title: str = "",
    y_title: str = "",
) -> str:
    """The frame as an SVG figure.

    Parameters
    ----------
    x : str
        A column; by default the first.
    y : str or list of str
        One column or several; by default those of real numbers.
    series : str
        A column with a line or a colour for each of its values.
    kind : "line" or "bar"
        By default a line if x is a number.
    low, high : str
        The columns with the ends of each point's error bar.
    """
    figure = {
        "x": x,
        "y": y if isinstance(y, str) else "+".join(y),
        "series": series,
        "kind": kind,
        "log_x": "true" if log_x else "",
        "low": low,
        "high": high,
        "title": title,
        "x_title": x_title,
        "y_title": y_title,
    }
    return core.to_svg(*_table_of(frame), {key: value for key, value in figure.items() if value})


def _table_of(frame: DataFrame) -> tuple[list[str], list[list[object]]]:
    """An index counts as a column if it has a name, or if it holds more than row numbers."""
    if any(frame.index.names) or frame.index.dtype.kind != "i":
        frame = frame.reset_index()
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [str(name) for name in frame.columns], [list(map(_cell_of, row)) for row in rows]


def _cell_of(value: object) -> object:
    if value is None:
        return None
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 2**63 else str(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, list | tuple):
        return list(value if all(isinstance(item, float) for item in value) else map(str, value))
    return str(value)
