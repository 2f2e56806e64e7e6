"""The selection of terms, as a scikit-learn transformer."""

import inspect
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fstore._declared import VectorizerParameters
from fstore._options import as_options
from fstore._targets import read_targets
from fstore._texts import Texts, documents_of
from fstore._watcher import Watcher
from fstore.native import core


class TextVectorizer(VectorizerParameters, TransformerMixin, BaseEstimator):
    """Turns raw texts into a sparse matrix of the terms that `fstore select` would choose.

    `X` and `y` are as for TextClassifier. With `by="documents"`, which takes the commonest terms,
    `y` may be left out.

    Attributes
    ----------
    vocabulary_ : dict
        The column of each term. Terms are stems, and the best one comes first.
    """

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Selects the terms, and learns their weights."""
        documents = documents_of(X)
        unsupervised = y is None and self.by == "documents"
        labels = [["all"]] * len(documents[0]) if unsupervised else read_targets(y)[1]
        options = as_options({name: getattr(self, name) for name in self._option_names})
        with Watcher(self.n_jobs, self.progress) as watcher:
            self._vectors = core.TermVectors.fit(documents, labels, options, watcher)
        self.vocabulary_ = {term: column for column, term in enumerate(self._vectors.terms())}
        return self

    def transform(self, X: Texts) -> scipy.sparse.csr_matrix:
        """A row for each text, and a column for each term."""
        check_is_fitted(self)
        with Watcher(self.n_jobs, self.progress) as watcher:
            values, columns, starts = self._vectors.transform(documents_of(X), watcher)
        shape = (len(starts) - 1, len(self.vocabulary_))
        return scipy.sparse.csr_matrix((values, columns, starts), shape, dtype=np.float64)

    def fit_transform(self, X: Texts, y: Any = None) -> scipy.sparse.csr_matrix:
        """Fits, then transforms the same texts."""
        texts = list(X) if hasattr(X, "__next__") else X  # an iterator can be read only once
        return self.fit(texts, y).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The term of each column."""
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.target_tags.required = self.by != "documents"
        tags.transformer_tags.preserves_dtype = []
        return tags


if TextVectorizer.__doc__:
    TextVectorizer.__doc__ = "\n\n".join(
        inspect.getdoc(part) or "" for part in (TextVectorizer, VectorizerParameters.__init__)
    )
