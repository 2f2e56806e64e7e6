"""How often `drift` fires on batches that are drawn just as the training data was."""

import json
import random
from typing import NamedTuple

from bench import Bench
from corpora import Corpus
from other_corpora import write
from process import run
from table import WHOLE, Table

MODELS = 10
BATCHES_PER_MODEL = 4
NOTE = (
    "Each case has ten models and 40 batches, all drawn at random from the training split. With "
    "repeats, texts are drawn with replacement, the k-th with a chance in proportion to 1/k."
)


class Case(NamedTuple):
    labels: int = 2000
    batch: int = 500
    repeats: bool = False
    options: tuple[str, ...] = ()


CASES = {
    "2,000 labels, batches of 500": Case(),
    "batches of 20": Case(batch=20),
    "100 labels": Case(labels=100),
    "repeated texts": Case(repeats=True),
    "`train --all`": Case(options=("--all",)),
}


def count_alarms(bench: Bench, corpus: Corpus, case: Case) -> tuple[int, int]:
    """The batches with drift, and those with any difference beyond chance."""
    rows = list(corpus.rows("train"))
    weights = [1 / k for k in range(1, len(rows) + 1)]
    alarms = beyond_chance = 0
    for seed in range(MODELS):
        draw = random.Random(seed)
        draw.shuffle(rows)
        learnt = draw.choices(rows, weights, k=case.labels) if case.repeats else rows[: case.labels]
        splits = ["test" if i % 5 == 0 else "train" for i in range(case.labels)]
        cells = (
            (i, splits[i], row["title"], row["text"], row["labels"] or "[]")
            for i, row in enumerate(learnt)
        )
        store = bench.new_store()
        bench.fstore("ingest", store, write(Corpus("", bench.scratch / "train.csv"), cells).path)
        bench.fstore("train", store, *case.options)
        for _ in range(BATCHES_PER_MODEL):
            batch = (
                draw.choices(rows, weights, k=case.batch)
                if case.repeats
                else draw.sample(rows[case.labels :], case.batch)
            )
            cells = ((i, "", row["title"], row["text"], "") for i, row in enumerate(batch))
            path = write(Corpus("", bench.scratch / "batch.csv"), cells).path
            result = run(bench.build / "fstore", "drift", store, path, "--json", also_fine=3)
            check = json.loads(result.output)[0]
            alarms += check["drift"]
            beyond_chance += min(check[key] for key in check if key.endswith("_p")) < 0.01
    return alarms, beyond_chance


def measure(bench: Bench) -> Table:
    figures: dict[str, dict[str, float]] = {"banking77": {}, "reuters": {}}
    for name, own in figures.items():
        for label, case in CASES.items():
            own[label], own[f"{label} p"] = count_alarms(bench, bench.corpora.get(name), case)
    table = Table("False alarms of drift", NOTE, figures)
    for label in CASES:
        table.row(f"{label}: drift", label, WHOLE)
        table.row(f"{label}: any p below 0.01", f"{label} p", WHOLE)
    return table
