import pickle
import zlib

import fstore
import numpy as np
import pytest
from sklearn.base import clone


def letters(texts):
    """A stand-in for an encoder: each text's counts of its words' beginnings, hashed."""
    vectors = np.zeros((len(texts), 512))
    for row, text in enumerate(texts):
        for word in text.lower().split():
            vectors[row, zlib.crc32(word[:4].encode()) % 512] += 1
    return vectors.tolist()


def test_an_encoder_gives_the_model_of_the_command(training_store, texts, labels):
    store = fstore.open(training_store)
    with pytest.warns(fstore.FstoreWarning, match="no labelled test split"):
        store.train(encoder="all-MiniLM-L6-v2")
    classifier = fstore.TextClassifier(encoder="all-MiniLM-L6-v2").fit(texts, labels)
    new = ["You took my money two times", "The courier never came"]
    assert classifier.predict(new).tolist() == ["billing", "delivery"]
    scores = classifier.decision_function(new)
    assert (fstore.load_model(training_store).decision_function(new) == scores).all()
    assert (pickle.loads(pickle.dumps(classifier)).decision_function(new) == scores).all()
    assert "encoder" in set(classifier.explain(new[0]).kind)


def test_categories_need_no_label(texts, labels):
    described = {1: "payments and invoices", 2: "parcels and delivery", 3: "signing in"}
    classifier = fstore.TextClassifier(encoder="english", categories=described)
    clone(classifier).fit([], [])
    classifier.fit([], [], unlabelled=texts)
    assert classifier.classes_.tolist() == [1, 2, 3]
    assert classifier.predict(["Where is my box?", "I forgot my password"]).tolist() == [2, 3]

    wider = fstore.TextClassifier(categories=["Billing", "praise"]).fit(texts, labels)
    assert wider.classes_.tolist() == ["account", "billing", "delivery", "fault", "praise"]
    assert wider.predict_proba(["praise"]).argmax() == 4


def test_a_function_gives_the_vectors(texts, labels):
    classifier = fstore.TextClassifier(encoder=letters).fit(texts, labels)
    scores = classifier.decision_function(texts)
    assert "encoder" in set(classifier.explain(texts[0]).kind)
    assert (pickle.loads(pickle.dumps(classifier)).decision_function(texts) == scores).all()

    data = classifier.model_.to_bytes()
    assert (fstore.load_model(data, encoder=letters).decision_function(texts) == scores).all()
    with pytest.raises(fstore.InputError, match="that function"):
        fstore.load_model(data).predict("a text")
    with pytest.raises(fstore.InputError, match="not the same"):
        fstore.load_model(data, encoder="all-MiniLM-L6-v2")
    with pytest.raises(fstore.InputError, match="not the same"):
        fstore.load_model(data, encoder=lambda texts: np.ones((len(texts), 512)))


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda texts: np.ones((3, 4)), fstore.InputError, "a vector for each"),
        (lambda texts: np.ones(len(texts)), fstore.InputError, "shape"),
        (lambda texts: np.full((len(texts), 4), np.nan), fstore.InputError, "finite"),
        (lambda texts: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_faulty_function_is_an_error(texts, labels, function, error, message):
    with pytest.raises(error, match=message):
        fstore.TextClassifier(encoder=function).fit(texts, labels)
