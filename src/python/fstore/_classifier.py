"""The classifier, as a scikit-learn estimator."""

from __future__ import annotations

import inspect
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from fstore._declared import ClassifierParameters
from fstore._errors import InputError
from fstore._model import CheckedEmbed, Model
from fstore._options import as_options
from fstore._targets import name_of, read_targets
from fstore._texts import Texts, documents_of
from fstore._watcher import Watcher
from fstore.native import core

if TYPE_CHECKING:
    from pandas import DataFrame

# The score of an indicator matrix's column that no training text has. Metrics refuse infinity.
_NEVER = -1e6


class TextClassifier(ClassifierParameters, ClassifierMixin, BaseEstimator):
    """Learns to label raw texts, as `fstore train` does. It needs no store.

    `X` is a list, an array or a column of strings, or a data frame with the columns `title` and
    `text`. `y` holds one label of any type for each text, or a list of labels for each, or is an
    indicator matrix. `predict` answers in the same form.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba` and `decision_function`.
    model_ : Model
        The fitted model, which a service can use without scikit-learn or pickle.
    """

    def fit(self, X: Texts, y: Any, unlabelled: Texts = ()) -> Self:
        """Fits the model that `fstore train` fits on a training split of these texts.

        With an `encoder`, the model may also learn from `unlabelled`, which must hold no text that
        it will be tested on. With `categories`, `X` and `y` may be empty.
        """
        documents = documents_of(X)
        targets, labels = read_targets(y)
        parameters = {name: getattr(self, name) for name in self._option_names}
        function = CheckedEmbed(parameters.pop("encoder")) if callable(self.encoder) else None
        listed = self._listed_categories()
        parameters["categories"] = {name_of(label): text for label, text in listed.items()} or None
        with self._watcher() as watcher:
            native = core.Model.fit(
                documents,
                labels,
                documents_of(unlabelled),
                as_options(parameters),
                function,
                watcher,
            )
        self.model_ = Model(native, function)
        added = set(self.model_.categories) - set(targets.names())
        targets = targets.including([label for label in listed if name_of(label) in added])
        self.classes_ = targets.classes
        self._targets = targets
        positions = {name: position for position, name in enumerate(targets.names())}
        self._positions = [positions[name] for name in self.model_.categories]
        return self

    def predict(self, X: Texts) -> Any:
        """The labels of each text, in the form that `y` had.

        With one label for each text, every text gets a label. Only if `precision` or
        `min_probability` is set does a text that falls short of it get `abstain_label`.
        """
        native = self._native()
        with self._watcher() as watcher:
            predictions = native.predict(documents_of(X), {}, watcher)
        positions = self._positions
        if self._targets.form != "single":
            rows = [[positions[label[0]] for label in labels] for labels, _ in predictions]
            return self._targets.written(rows)
        # When the model knows nothing in a text, the classes tie and the first one wins.
        best = self.classes_[[positions[guess[0]] if guess else 0 for _, guess in predictions]]
        if self.model_.thresholds is None:
            return best
        abstains = np.array([not labels for labels, _ in predictions], dtype=bool)
        answers = best.astype(self._type_with_abstentions())
        answers[abstains] = self.abstain_label
        return answers

    def predict_proba(self, X: Texts) -> NDArray[np.float64]:
        """The calibrated probability of each class. With single labels, each row adds up to 1."""
        native = self._native()
        with self._watcher() as watcher:
            return self._by_class(native.probabilities(documents_of(X), watcher), 0.0)

    def decision_function(self, X: Texts) -> NDArray[np.float64]:
        """The score of each class. Two classes have one score, which is positive for the second."""
        native = self._native()
        with self._watcher() as watcher:
            scores = self._by_class(native.scores(documents_of(X), watcher), _NEVER)
        if self._targets.form == "single" and len(self.classes_) == 2:
            return (scores[:, 1] - scores[:, 0]) / 2
        return scores

    def score(self, X: Texts, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The share of texts that get exactly their labels. An abstention counts as a mistake."""
        predicted = self.predict(X)
        if self._targets.form == "single":
            given = [[name_of(label)] for label in predicted]
        elif self._targets.form == "lists":
            given = [[name_of(label) for label in labels] for labels in predicted]
        else:
            given, y = read_targets(predicted)[1], y if issparse(y) else np.asarray(y)
        truths = read_targets(y)[1]
        if len(truths) != len(given):
            raise InputError(f"expected labels for {len(given)} texts, found {len(truths)}")
        right = [set(labels) == set(truth) for labels, truth in zip(given, truths, strict=True)]
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
        return float(np.average(right, weights=weights))

    def explain(
        self, text: str, *, title: str = "", category: object = None, limit: int = 15
    ) -> DataFrame:
        """What pushed the text towards a class, or away from it. See `Model.explain`."""
        self._native()
        name = None if category is None else name_of(category)
        causes = self.model_.explain(text, title=title, category=name, limit=limit)
        classes = dict(zip(self._targets.names(), self.classes_.tolist(), strict=True))
        return causes.assign(category=[classes[name] for name in causes["category"]])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_label = True
        return tags

    def _listed_categories(self) -> dict[Any, str]:
        if isinstance(self.categories, str | os.PathLike):
            raise InputError("categories: expected a list of classes, or a dict of descriptions")
        if isinstance(self.categories, Mapping):
            return dict(self.categories)
        return dict.fromkeys(() if self.categories is None else self.categories, "")

    def _native(self) -> core.Model:
        if not hasattr(self, "model_"):  # the check itself takes longer than labelling a text
            check_is_fitted(self)
        return self.model_._native

    def _watcher(self) -> Watcher:
        return Watcher(self.n_jobs, self.progress)

    def _by_class(self, by_category: NDArray[np.float64], absent: float) -> NDArray[np.float64]:
        columns = np.full((len(by_category), len(self.classes_)), absent)
        columns[:, self._positions] = by_category
        return columns

    def _type_with_abstentions(self) -> Any:
        own = np.asarray(self.abstain_label).dtype
        same_kind = own.kind == self.classes_.dtype.kind
        return np.result_type(own, self.classes_.dtype) if same_kind else object


if TextClassifier.__doc__:
    TextClassifier.__doc__ = "\n\n".join(
        inspect.getdoc(part) or "" for part in (TextClassifier, ClassifierParameters.__init__)
    )
