"""The default model on short texts, beside a scikit-learn pipeline with character n-grams."""

from bench import Bench
from corpora import Corpus
from table import SCORE, SECONDS, Table

CORPORA = ["banking77", "clinc150", "polarity", "phrasebank", "wisesight"]
NOTE = (
    "fstore: `ingest` and `train`, whole processes. scikit-learn is `sklearn_strong_job.py`, a "
    "linear SVM on words, pairs and character 2- to 5-grams, and times itself."
)


def trial(bench: Bench, corpus: Corpus) -> dict[str, float]:
    store = bench.new_store()
    ours = bench.fstore("ingest", store, corpus.path).then(bench.fstore("train", store, "--json"))
    theirs = bench.peers.sklearn_strong(corpus)
    return {
        "fstore": ours.seconds,
        "fstore F1": ours.figure("micro_f1"),
        "scikit-learn": theirs.figure("seconds"),
        "scikit-learn F1": theirs.figure("micro_f1"),
    }


def measure(bench: Bench) -> Table:
    results = {name: bench.medians(trial, bench.corpora.get(name)) for name in CORPORA}
    table = Table("Short texts", NOTE, results)
    for name in ["fstore", "scikit-learn"]:
        table.row(f"micro-F1, {name}", f"{name} F1", SCORE)
    for name in ["fstore", "scikit-learn"]:
        table.row(f"seconds, {name}", name, SECONDS)
    table.ratio("speed against scikit-learn", "scikit-learn", "fstore")
    return table
