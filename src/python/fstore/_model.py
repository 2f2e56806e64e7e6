"""A fitted model, for a service."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from fstore._declared import Embed, Path
from fstore._errors import InputError
from fstore._frames import frame_of
from fstore._options import as_options
from fstore._texts import Texts, documents_of
from fstore._watcher import Watcher
from fstore._worker import ask
from fstore.native import core

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from pandas import DataFrame


class Prediction(NamedTuple):
    """What a model says of one text. The three lists are in the same order, best first."""

    labels: list[str]
    scores: list[float]
    probabilities: list[float]
    best_guess: str | None  # also when the model abstains; None if it knows nothing in the text

    @property
    def label(self) -> str | None:
        """The best label, or None if the model abstains."""
        return self.labels[0] if self.labels else None


class Model:
    """A fitted model, from `load_model` or `TextClassifier.model_`.

    Any number of threads may use it at once, and it keeps working after a fork.

    Attributes
    ----------
    categories : list of str
        The labels, in the order of the columns of `predict_proba` and `decision_function`.
    thresholds : dict or None
        The least probability with which each category's label is given, if the model was trained
        with `precision` or `min_probability`. It is above 1 for a label that is never given.
    """

    def __init__(self, native: core.Model, encoder: Path | Embed | None = None) -> None:
        self._native = native
        self._encoder = encoder  # the native model only borrows a function
        self.categories = native.categories()
        self.thresholds = native.thresholds()

    def __reduce__(self) -> tuple[object, ...]:
        return load_model, (self.to_bytes(), None, self._encoder)

    def __repr__(self) -> str:
        return f"<fstore.Model with {len(self.categories)} categories>"

    def to_bytes(self) -> bytes:
        """The model as `load_model` and the SQL functions take it. The bytes hold no code."""
        return self._native.to_bytes()

    @overload
    def predict(
        self,
        texts: str,
        *,
        top: int | None = None,
        min_probability: float | None = None,
        precision: float | None = None,
        proportional: bool | None = None,
    ) -> Prediction: ...

    @overload
    def predict(
        self,
        texts: Texts,
        *,
        top: int | None = None,
        min_probability: float | None = None,
        precision: float | None = None,
        proportional: bool | None = None,
    ) -> list[Prediction]: ...

    def predict(self, texts: str | Texts, **options: object) -> Prediction | list[Prediction]:
        """Labels one text, or each of many. The options are those of `fstore predict`.

        Parameters
        ----------
        top : int
            Give this many of the best labels, assigned or not, and do not abstain.
        min_probability, precision : float
            Use this rule for abstaining, in place of the model's own.
        proportional : bool
            Give each category its training share of these texts.
        """
        one = isinstance(texts, str)
        documents = documents_of([texts] if one else texts)
        with Watcher(None, None) as watcher:
            rows = self._native.predict(documents, as_options(options), watcher)
        names = self.categories
        predictions = [
            Prediction(
                [names[label[0]] for label in labels],
                [label[1] for label in labels],
                [label[2] for label in labels],
                names[guess[0]] if guess else None,
            )
            for labels, guess in rows
        ]
        return predictions[0] if one else predictions

    def predict_proba(self, texts: Texts) -> NDArray[np.float64]:
        """The calibrated probability of each category, with a row for each text."""
        with Watcher(None, None) as watcher:
            return self._native.probabilities(documents_of(texts), watcher)

    def decision_function(self, texts: Texts) -> NDArray[np.float64]:
        """The score of each category, with a row for each text."""
        with Watcher(None, None) as watcher:
            return self._native.scores(documents_of(texts), watcher)

    def explain(
        self, text: str, *, title: str = "", category: str | None = None, limit: int = 15
    ) -> DataFrame:
        """What pushed the text towards a category, or away from it, with the largest cause first.

        By default it explains the assigned labels, or else the best one. After `limit` causes,
        unless that is 0, the rest are summed. The contributions add up to the category's score.
        """
        if limit < 0:
            raise InputError(f"limit: expected 0 or more, found {limit}")
        document = documents_of([text])[0], documents_of([title])[0]
        return frame_of(core.cause_columns, self._native.explain(document, category, limit))


class CheckedEmbed:
    """A user's function, with its result as the array that the library takes."""

    def __init__(self, function: Embed) -> None:
        self.function = function

    def __call__(self, texts: list[str]) -> Any:
        import numpy as np

        vectors = np.ascontiguousarray(self.function(texts), dtype=np.float32)
        if vectors.ndim != 2:
            raise InputError(f"encoder: expected a row for each text, found shape {vectors.shape}")
        return vectors


def load_model(
    source: Path | bytes, name: str | None = None, encoder: Path | Embed | None = None
) -> Model:
    """Loads a model into memory. Unlike pickle, this runs no code from the file.

    Parameters
    ----------
    source : path or bytes
        A file from `fstore export --format model`, a store, or the bytes that `Model.to_bytes` or
        the SQL function `fs_fit` gave.
    name : str
        Which of a store's models to load, if it has several.
    encoder : str, path or callable
        For a model that was trained with an encoder: its name, to download it, or its new folder.
        For one that was trained with a function, that function.
    """
    given: str | Embed | None = None
    if encoder is not None:
        given = CheckedEmbed(encoder) if callable(encoder) else os.fsdecode(encoder)
    with Watcher(None, None) as watcher:
        if not isinstance(source, bytes | bytearray | memoryview):
            answer = ask(os.fsdecode(source), "model", [name or "default"], {}, watcher)
            answer.report_notes()
            source = answer.output
        return Model(core.Model.load(bytes(source), given, watcher), given)
