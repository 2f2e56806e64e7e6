"""The Python package on texts that are already in memory."""

import sys
from pathlib import Path

from bench import PROJECT, Bench
from corpora import Corpus
from process import run
from table import SCORE, SECONDS, WHOLE, Table

CONTENDERS = ["fstore", "scikit-learn"]
NOTE = (
    "`TextClassifier().fit` on the training split plus `predict` on the test split, beside the "
    "pipeline of `sklearn_job.py`. Both get the same strings, in one Python. One short text is the "
    "first 12 words of a test document, and its time is the median of 200 such texts."
)


def trial(bench: Bench, corpus: Corpus, python: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    for name in CONTENDERS:
        job = run(python, PROJECT / "tools/benchmark/in_memory_job.py", name, corpus.path)
        figures |= {f"{name} {key}": job.figure(key) for key in ["seconds", "one", "micro_f1"]}
    return figures


def measure(bench: Bench) -> Table:
    wheel = PROJECT / run(PROJECT / "tools/build-wheel").output.splitlines()[-1]
    environment = bench.scratch / "environment"
    run(sys.executable, "-m", "venv", environment)
    run(environment / "bin/pip", "install", wheel)
    python = environment / "bin/python"
    results = {corpus.name: bench.medians(trial, corpus, python) for corpus in bench.corpora}
    table = Table("From Python", NOTE, results)
    for name in CONTENDERS:
        table.row(f"seconds, {name}", f"{name} seconds", SECONDS)
    table.ratio("speed against scikit-learn", "scikit-learn seconds", "fstore seconds")
    for name in CONTENDERS:
        table.row(f"one short text in µs, {name}", f"{name} one", WHOLE)
    table.ratio("one short text, speed against scikit-learn", "scikit-learn one", "fstore one")
    for name in CONTENDERS:
        table.row(f"micro-F1, {name}", f"{name} micro_f1", SCORE)
    return table
