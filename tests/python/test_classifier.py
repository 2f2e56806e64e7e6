import datetime
import enum
import json
import pickle
import sqlite3
from contextlib import closing

import fstore
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from conftest import command, rows_of
from fstore import TextClassifier
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer

NEW = ["I was charged twice on my invoice", "My parcel has not arrived"]
Team = enum.Enum("Team", "account billing delivery technical")


@pytest.mark.parametrize(
    "options", [{}, {"learner": "bayes"}, {"learner": "logistic", "cost": 3, "seed": 7}]
)
def test_python_sql_and_the_command_give_the_same_scores(training_store, texts, labels, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    command("train", training_store, *flags)
    printed = rows_of("predict", training_store, "--top", 4, text="\n".join(NEW))

    model = TextClassifier(**options).fit(texts, labels)
    for row, scores in zip(printed, model.decision_function(NEW), strict=True):
        assert dict(zip(row["labels"], row["scores"], strict=True)) == dict(
            zip(model.classes_, scores, strict=True)
        )

    with closing(sqlite3.connect(":memory:")) as db:
        fstore.load(db)
        db.execute("CREATE TABLE t (text, label)")
        db.executemany("INSERT INTO t VALUES (?, ?)", zip(texts, labels, strict=True))
        query = "SELECT fs_fit(text, label, ?) FROM t"
        (blob,) = db.execute(query, [json.dumps(options)]).fetchone()
        assert (
            fstore.load_model(blob).decision_function(NEW) == model.decision_function(NEW)
        ).all()
        label = db.execute("SELECT fs_predict(?, ?)", [model.model_.to_bytes(), NEW[0]]).fetchone()
        assert label == ("billing",)


@pytest.mark.parametrize(
    "column",
    [
        tuple,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        pa.array,
        lambda values: pd.Series(values, dtype="category", index=range(len(values), 0, -1)),
    ],
)
def test_takes_any_column(texts, labels, column):
    expected = TextClassifier().fit(texts, labels).predict_proba(NEW)
    model = TextClassifier().fit(column(texts), column(labels))
    assert (model.predict_proba(column(NEW)) == expected).all()
    assert model.predict(column(NEW)).tolist() == ["billing", "delivery"]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_takes_a_frame_of_titles_and_texts(texts, labels, frame):
    model = TextClassifier().fit(frame({"title": texts, "text": [""] * len(texts)}), labels)
    causes = model.explain("", title=NEW[0])
    assert "title" in set(causes.field)
    assert model.predict(frame({"body": NEW})).tolist() == ["billing", "delivery"]


@pytest.mark.parametrize(
    "classes",
    [
        [100, 20, 3, -4],  # their order as numbers is not their order as text
        [1.0, 2.0, 10.0, 11.0],
        list(Team),
        [datetime.date(2020, 1, day) for day in (4, 3, 2, 1)],
        ["b", "B", " b", "a|b"],
    ],
)
def test_gives_back_labels_of_any_type(texts, labels, classes):
    own = dict(zip(sorted(set(labels)), classes, strict=True))
    model = TextClassifier().fit(texts, [own[label] for label in labels])
    predicted = model.predict(NEW)
    assert predicted.tolist() == [own["billing"], own["delivery"]]
    assert type(predicted.tolist()[0]) is type(classes[0])
    assert (model.classes_[model.predict_proba(NEW).argmax(axis=1)] == predicted).all()
    assert (model.classes_[model.decision_function(NEW).argmax(axis=1)] == predicted).all()
    assert set(model.explain(NEW[0]).category) == {own["billing"]}


def test_two_classes_have_one_score(texts, labels):
    model = TextClassifier().fit(texts, np.array(labels) == "billing")
    assert model.predict(NEW).tolist() == [True, False]
    assert (model.decision_function(NEW) > 0).tolist() == [True, False]


def test_several_labels_come_back_in_the_form_they_had(texts, labels):
    lists = [[label, "money"] if label == "billing" else [label] for label in labels]
    by_lists = TextClassifier().fit(texts, lists)
    assert list(map(sorted, by_lists.predict(NEW))) == [["billing", "money"], ["delivery"]]
    assert by_lists.score(NEW, [["money", "billing"], ["account"]]) == 0.5

    binarizer = MultiLabelBinarizer(classes=[*by_lists.classes_, "unused"])
    matrix = binarizer.fit_transform(lists)
    expected = binarizer.transform([["billing", "money"], ["delivery"]])
    for y in (matrix, matrix.tolist(), pd.DataFrame(matrix, columns=binarizer.classes_)):
        model = TextClassifier().fit(texts, y)
        assert (model.predict(NEW) == expected).all()
        assert model.predict_proba(NEW)[:, -1].tolist() == [0, 0]
        assert model.score(NEW, expected) == 1
    assert (model.decision_function(NEW)[:, :-1] == by_lists.decision_function(NEW)).all()
    sparse = TextClassifier().fit(texts, scipy.sparse.csr_array(matrix)).predict(NEW)
    assert (sparse.toarray() == expected).all()
    scores = cross_val_score(TextClassifier(), texts, matrix[:, :-1], cv=3, scoring="f1_micro")
    assert scores.min() > 0.7


def test_every_row_gets_a_label_unless_asked_to_abstain(texts, labels):
    vague = [NEW[0], "", "zzzz", "Hello, I have a question"]
    assert set(TextClassifier().fit(texts, labels).predict(vague)) <= set(labels)

    model = TextClassifier(min_probability=0.8).fit(texts, labels)
    assert model.model_.thresholds["billing"] == pytest.approx(0.8)
    assert model.predict(vague).tolist() == ["billing", None, None, None]
    assert model.score(vague, ["billing"] * 4) == 0.25
    model.set_params(abstain_label="cannot be told")
    assert model.predict(vague).tolist() == ["billing", *["cannot be told"] * 3]
    doubtful = fstore.load_model(model.model_.to_bytes()).predict(vague[3])
    assert doubtful.label is None
    assert doubtful.best_guess == model.classes_[model.predict_proba(vague[3:]).argmax()]


def test_the_causes_add_up_to_the_score(texts, labels):
    model = TextClassifier().fit(texts, labels)
    causes = model.explain(NEW[0], category="delivery", limit=3)
    score = model.decision_function(NEW[:1])[0, list(model.classes_).index("delivery")]
    assert causes.contribution.sum() == pytest.approx(score, abs=1e-5)
    assert causes.kind.tolist()[3:] == ["rest"]


def test_a_pickle_keeps_the_model_and_a_clone_does_not(texts, labels):
    model = TextClassifier(cost=2).fit(texts, labels)
    assert (pickle.loads(pickle.dumps(model)).predict_proba(NEW) == model.predict_proba(NEW)).all()
    assert clone(model).cost == 2
    with pytest.raises(NotFittedError):
        clone(model).predict(NEW)


def test_works_in_scikit_learns_tools_with_several_jobs(sample):
    column = FunctionTransformer(pd.DataFrame.get, kw_args={"key": "text"})
    pipeline = make_pipeline(column, TextClassifier())
    grid = {"textclassifier__cost": np.array([1e-3, 1]), "textclassifier__ngrams": [1, 2]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, scoring="neg_log_loss")
    assert len(set(search.fit(sample, sample.label).cv_results_["mean_test_score"])) == 4
    assert search.predict(pd.DataFrame({"text": NEW})).tolist() == ["billing", "delivery"]

    arguments = TextClassifier(), sample.text, sample.label
    scores = cross_val_score(*arguments, n_jobs=2)
    assert scores.tolist() == cross_val_score(*arguments).tolist()
    assert scores.mean() > 0.8
    assert cross_val_predict(*arguments, cv=KFold(3), method="predict_proba").shape == (240, 4)
    calibrated = CalibratedClassifierCV(TextClassifier(), cv=2).fit(sample.text, sample.label)
    assert calibrated.predict(NEW).tolist() == ["billing", "delivery"]


def test_no_result_depends_on_the_threads(texts, labels):
    one, every = (TextClassifier(n_jobs=jobs).fit(texts, labels) for jobs in (1, -1))
    assert one.model_.to_bytes() == every.model_.to_bytes()
    assert (one.predict_proba(texts) == every.predict_proba(texts)).all()
    assert (one.predict_proba(texts[:3]) == one.predict_proba(texts)[:3]).all()
    assert one.predict([]).shape == (0,)


@pytest.mark.parametrize(
    ("options", "X", "y", "message"),
    [
        ({}, "one text", ["a"], "found one string"),
        ({}, ["a", None], ["a", "b"], "text 1: expected a string, found None"),
        ({}, ["a", "\ud800"], ["a", "b"], "surrogates"),
        ({}, np.zeros((2, 2)), ["a", "b"], "one column of texts"),
        ({}, NEW, ["a"], "each of 2 texts"),
        ({}, NEW, ["a", None], "missing label"),
        ({}, NEW, pd.Series([1, None], dtype="Int64"), "missing label"),
        ({}, NEW, [0.5, 0.7], "continuous"),
        ({}, NEW, [1, "1"], "both written '1'"),
        ({}, NEW, [["a"], "b"], r"y\[1\]: expected a list"),
        ({}, NEW, np.array([[0, 2], [1, 0]]), "matrix of 0 and 1"),
        ({}, [], [], "no labelled"),
        ({"min_documents": -1}, NEW, ["a", "b"], "^min_documents: expected a whole number"),
        ({"learner": "bayes", "cost": 1}, NEW, ["a", "b"], "^cost: not an option of the learner"),
        ({"n_jobs": 0}, NEW, ["a", "b"], "^n_jobs"),
    ],
)
def test_bad_input_is_a_value_error(options, X, y, message):
    with pytest.raises(ValueError, match=message):
        TextClassifier(**options).fit(X, y)
