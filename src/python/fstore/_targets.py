"""scikit-learn's forms of `y` as the library's lists of names, and back."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.exceptions import DataConversionWarning

from fstore._errors import InputError
from fstore._texts import column_names, values_of

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True)
class Targets:
    """The classes of a `y`, and the form that it had."""

    classes: NDArray[Any]
    form: Literal["single", "lists", "indicator", "sparse"]

    def names(self) -> list[str]:
        """What the library calls each class, which is what a CSV file would hold."""
        return [name_of(label) for label in self.classes]

    def including(self, others: list[Any]) -> "Targets":
        """With some classes that no text has."""
        if not others:
            return self
        if self.form in ("indicator", "sparse"):
            raise InputError(f"categories: y has no column for {others[0]!r}")
        return Targets(_classes([*self.classes.tolist(), *others]), self.form)

    def written(self, rows: Sequence[Sequence[int]]) -> Any:
        """Each row's positions in `classes`, in the form of a `y` with several labels."""
        if self.form == "lists":
            labels = self.classes.tolist()
            return [[labels[position] for position in row] for row in rows]
        columns = [position for row in rows for position in sorted(row)]
        starts = np.cumsum([0, *map(len, rows)])
        shape = (len(rows), len(self.classes))
        matrix = scipy.sparse.csr_matrix((np.ones(len(columns), int), columns, starts), shape)
        return matrix if self.form == "sparse" else matrix.toarray()


def name_of(label: object) -> str:
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label)


def read_targets(y: Any) -> tuple[Targets, list[list[str]]]:
    """Also gives each row's labels by name."""
    if y is None:
        raise InputError("this estimator requires y to be passed, but the target y is None")
    if isinstance(y, str | bytes):
        raise InputError("expected a list or a column of labels, found one string")
    if not isinstance(y, Iterable):
        y = np.asarray(y)
    shape = getattr(y, "shape", ())
    if scipy.sparse.issparse(y) or (len(shape) > 1 and shape[1:] != (1,)):
        return _from_indicator(y)
    if len(shape) == 2:
        message = "A column-vector y was passed when a 1d array was expected"
        warnings.warn(message, DataConversionWarning, stacklevel=3)
        y = np.asarray(y)[:, 0]
    values = values_of(y)
    if not any(issubclass(kind, _COLLECTIONS) for kind in set(map(type, values))):
        return _from_single(values, y.dtype if isinstance(y, np.ndarray) else None)
    for position, row in enumerate(values):
        if not isinstance(row, _COLLECTIONS):
            raise InputError(f"y[{position}]: expected a list of labels, found {row!r:.40}")
    rows = [values_of(row) for row in values]
    classes = _classes(label for row in rows for label in row)
    is_grid = len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows)
    if is_grid and set(classes.tolist()) <= {0, 1}:
        return _from_indicator(np.array(rows))
    targets = Targets(classes, "lists")
    names = dict(zip(classes.tolist(), targets.names(), strict=True))
    return targets, [[names[label] for label in row] for row in rows]


def _from_single(values: list[Any], dtype: Any) -> tuple[Targets, list[list[str]]]:
    targets = Targets(_classes(values, dtype), "single")
    pairs = zip(targets.classes.tolist(), targets.names(), strict=True)
    rows = {label: [name] for label, name in pairs}
    return targets, [rows[label] for label in values]


def _from_indicator(y: Any) -> tuple[Targets, list[list[str]]]:
    sparse = scipy.sparse.issparse(y)
    cells = y.tocsr().data if sparse else np.asarray(y)
    if len(y.shape) != 2 or not ((cells == 0) | (cells == 1)).all():
        raise InputError("expected y to be one column, lists of labels, or a matrix of 0 and 1")
    matrix = scipy.sparse.csr_matrix(y != 0 if sparse else cells == 1)
    columns = column_names(y)
    classes = np.array(columns, dtype=object) if columns else np.arange(matrix.shape[1])
    targets = Targets(classes, "sparse" if sparse else "indicator")
    names = _distinct(targets.names())
    rows = np.split(matrix.indices, matrix.indptr[1:-1]) if matrix.shape[0] else []
    return targets, [[names[column] for column in row] for row in rows]


def _classes(values: Iterable[Any], dtype: Any = None) -> NDArray[Any]:
    labels = list(set(values))
    for label in labels:
        if _is_missing(label):
            raise InputError(f"y holds a missing label, {label}; leave its text out")
        if isinstance(label, float | np.floating) and not float(label).is_integer():
            raise InputError(f"Unknown label type: y holds a continuous value, {label}")
    try:
        labels.sort()
    except TypeError:  # such as the members of an Enum
        labels.sort(key=name_of)
    _distinct([name_of(label) for label in labels])
    kinds = set(map(type, labels))
    plain = len(kinds) == 1 and (
        kinds < {str, int, float, bool} or isinstance(labels[0], np.generic)
    )
    return np.array(labels, dtype=object if dtype is None and not plain else dtype)


def _is_missing(label: Any) -> bool:
    """NaN and NaT differ from themselves, and pandas's NA refuses to say."""
    try:
        return label is None or bool(label != label)
    except TypeError:
        return True


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) != len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"y holds two different labels that are both written {twice!r}")
    return names
