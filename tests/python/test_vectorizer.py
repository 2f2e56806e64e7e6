import os
import pickle

import numpy as np
import pytest
from conftest import command, rows_of
from fstore import TextVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline


@pytest.mark.parametrize("by", ["chi2", "novelty", "conditional", "a * d - b * c"])
def test_selects_the_terms_that_the_command_selects(training_store, texts, labels, by):
    command("select", training_store, "best", "--by", by, "--limit", 30)
    query = "SELECT term FROM features WHERE feature_set = 'best' ORDER BY rank"
    selected = [row["term"] for row in rows_of("sql", training_store, query)]
    vectorizer = TextVectorizer(by=by, limit=30).fit(texts, labels)
    assert vectorizer.get_feature_names_out().tolist() == selected
    assert selected


def test_a_term_of_several_categories_has_one_column(texts, labels):
    vectorizer = TextVectorizer(per_category=True, limit=60, by="df").fit(texts, labels)
    names = vectorizer.get_feature_names_out()
    assert 60 < len(names) == len(set(names)) < 240
    assert vectorizer.transform(texts).getnnz(axis=0).min() > 0


def test_counts_each_term_in_its_column_and_needs_no_file():
    vectorizer = TextVectorizer(by="documents", weighting="counts", ngrams=1, min_documents=1)
    matrix = vectorizer.fit_transform(iter(["cats and cats", "a cat", "and dogs and cats"]))
    assert vectorizer.get_feature_names_out().tolist() == ["cat", "and", "a", "dog"]
    assert matrix.toarray().tolist() == [[2, 1, 0, 0], [1, 0, 1, 0], [1, 2, 0, 1]]
    assert vectorizer.transform([]).shape == (0, 4)
    assert os.listdir() == []


def test_feeds_another_learner(texts, labels):
    pipeline = make_pipeline(TextVectorizer(limit=300), LogisticRegression())
    assert cross_val_score(pipeline, texts, labels, n_jobs=2).mean() > 0.7
    vectorizer = pipeline.fit(texts, labels)[0]
    matrix = vectorizer.transform(texts)
    assert np.allclose(matrix.multiply(matrix).sum(axis=1)[matrix.getnnz(axis=1) > 0], 1)
    assert (pickle.loads(pickle.dumps(vectorizer)).transform(texts) != matrix).nnz == 0


def test_a_bad_measure_is_a_value_error(texts, labels):
    with pytest.raises(ValueError, match="chi3"):
        TextVectorizer(by="chi3").fit(texts, labels)
