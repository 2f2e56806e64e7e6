"""scikit-learn's own checks. It skips nearly all of them for an estimator of texts, so each is
also run on a subclass that writes the check's rows of numbers as words."""

import numpy as np
import pytest
from fstore import TextClassifier, TextVectorizer
from sklearn.utils import estimator_checks


def as_words(X):
    rows = np.asarray(X, dtype=float)
    return [
        " ".join(
            f"{chr(97 + i % 26)}{step}x{int(x // step) + 999}"
            for i, x in enumerate(row)
            for step in (0.25, 0.5, 1)
        )
        for row in rows
    ]


class ClassifierOfNumbers(TextClassifier):
    def fit(self, X, y):
        return super().fit(as_words(X), y)

    def predict(self, X):
        return super().predict(as_words(X))

    def predict_proba(self, X):
        return super().predict_proba(as_words(X))

    def decision_function(self, X):
        return super().decision_function(as_words(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.no_validation = True
        return tags


class VectorizerOfNumbers(TextVectorizer):
    def fit(self, X, y=None):
        return super().fit(as_words(X), y)

    def transform(self, X):
        return super().transform(as_words(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.no_validation = True
        return tags


FOR_ANY_INPUT = """
    estimator_cloneable estimator_repr estimator_tags_renamed valid_tag_types mixin_order
    no_attributes_set_in_init parameters_default_constructible get_params_invariance set_params
    do_not_raise_errors_in_init_or_set_params
"""
FOR_BOTH = """
    estimators_fit_returns_self estimators_overwrite_params dont_overwrite_parameters
    estimators_pickle fit_score_takes_y pipeline_consistency fit_idempotent fit_check_is_fitted
    dict_unchanged methods_subset_invariance methods_sample_order_invariance readonly_memmap_input
    requires_y_none
"""
FOR_CLASSIFIERS = """
    estimators_unfitted classifiers_train classifiers_classes classifiers_one_label
    classifiers_regression_target classifier_data_not_an_array supervised_y_2d supervised_y_no_nan
    decision_proba_consistency classifiers_multilabel_representation_invariance
    classifiers_multilabel_output_format_predict classifiers_multilabel_output_format_predict_proba
    classifiers_multilabel_output_format_decision_function
"""
FOR_TRANSFORMERS = "transformers_unfitted transformer_data_not_an_array"


@pytest.mark.filterwarnings("ignore::fstore.FstoreWarning")
@pytest.mark.parametrize(
    ("kind", "check"),
    [
        (kind, check)
        for kind, checks in [
            (TextClassifier, FOR_ANY_INPUT),
            (TextVectorizer, FOR_ANY_INPUT),
            (ClassifierOfNumbers, FOR_BOTH + FOR_CLASSIFIERS),
            (VectorizerOfNumbers, FOR_BOTH + FOR_TRANSFORMERS),
        ]
        for check in checks.split()
    ],
)
def test_passes_the_estimator_check(kind, check):
    getattr(estimator_checks, f"check_{check}")(kind.__name__, kind())
