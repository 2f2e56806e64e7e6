"""Times a classifier on texts that are already in memory, and prints one line of JSON.

usage: in_memory_job.py fstore|scikit-learn CORPUS.csv
scikit-learn's pipeline is that of sklearn_job.py. Both get the same strings and the same labels.
"""

import csv
import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

Predict = Callable[[list[str]], Any]


def imported(name: str) -> Any:
    module, _, member = name.rpartition(".")
    return getattr(importlib.import_module(module), member)


def fstore_fitter() -> Callable[[list[str], Any], Predict]:
    classifier = imported("fstore.TextClassifier")

    def fit(texts: list[str], y: Any) -> Any:
        return classifier().fit(texts, y).predict

    return fit


def sklearn_fitter() -> Callable[[list[str], Any], Predict]:
    tfidf = imported("sklearn.feature_extraction.text.TfidfVectorizer")
    one_vs_rest = imported("sklearn.multiclass.OneVsRestClassifier")
    svm = imported("sklearn.svm.LinearSVC")

    def fit(texts: list[str], y: Any) -> Predict:
        vectorizer = tfidf(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        model = one_vs_rest(svm(), n_jobs=-1).fit(vectorizer.fit_transform(texts), y)
        single = (y.sum(axis=1) == 1).all()

        def predict(new: list[str]) -> Any:
            scores = model.decision_function(vectorizer.transform(new))
            return scores == scores.max(axis=1, keepdims=True) if single else scores > 0

        return predict

    return fit


def main(contender: str, path: str) -> None:
    csv.field_size_limit(1 << 30)
    texts: dict[str, list[str]] = {"train": [], "test": []}
    labels: dict[str, list[list[str]]] = {"train": [], "test": []}
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            texts.setdefault(row["split"], []).append(f"{row['title']} {row['text']}")
            labels.setdefault(row["split"], []).append([*filter(None, row["labels"].split("|"))])
    binarizer = imported("sklearn.preprocessing.MultiLabelBinarizer")()
    y = binarizer.fit_transform(labels["train"])
    known = set(binarizer.classes_)
    truth = binarizer.transform([known.intersection(names) for names in labels["test"]])
    fit = fstore_fitter() if contender == "fstore" else sklearn_fitter()

    start = time.perf_counter()
    predict = fit(texts["train"], y)
    predicted = predict(texts["test"])
    seconds = time.perf_counter() - start

    times = []
    for text in texts["test"][:200]:
        short = [" ".join(text.split()[:12])]
        start = time.perf_counter()
        predict(short)
        times.append(time.perf_counter() - start)
    f1 = imported("sklearn.metrics.f1_score")(truth, predicted, average="micro")
    print(json.dumps({"seconds": seconds, "one": 1e6 * statistics.median(times), "micro_f1": f1}))


if __name__ == "__main__":
    main(*sys.argv[1:])
