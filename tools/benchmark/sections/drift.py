"""Drift: batches with and without three intents that the model never saw."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from bench import Bench
from corpora import Corpus
from other_corpora import write
from process import run
from table import SCORE, WHOLE, Table

Example = tuple[str, str]  # a text and its intent

MODELS = 10
BATCHES_PER_MODEL = 2
MEMBERS = "SELECT group_number, key FROM drift_texts"
NOTE = (
    "Ten times, three random intents are left out of the training split. Each model checks two "
    "clean batches of 1,000 test texts, and two in which 200 texts are of the three intents. An "
    "intent is recovered if it makes up more than half of a group."
)


def as_file(path: Path, examples: Sequence[Example], split: str) -> Path:
    rows = ((i, split, "", text, intent) for i, (text, intent) in enumerate(examples))
    return write(Corpus(path.stem, path), rows).path


def check(bench: Bench, store: Path, batch: list[Example], new: set[str]) -> dict[str, float]:
    path = as_file(bench.scratch / "batch.csv", [(text, "") for text, _ in batch], "")
    result = run(bench.build / "fstore", "drift", store, path, "--json", also_fine=3)
    given = json.loads(bench.fstore("predict", store, path, "--json").output)
    accuracy = mean(row["labels"] == [pair[1]] for row, pair in zip(given, batch, strict=True))
    groups: dict[int, Counter[str]] = defaultdict(Counter)
    for member in json.loads(bench.fstore("sql", store, MEMBERS, "--json").output):
        groups[member["group_number"]][batch[int(member["key"])][1]] += 1
    recovered = {i for group in groups.values() for i in new if 2 * group[i] > group.total()}
    return {
        "drift": result.figure("drift"),
        "groups": len(groups),
        "recovered": len(recovered),
        "accuracy": accuracy,
        "expected": result.figure("expected_accuracy"),
        "error": abs(result.figure("expected_accuracy") - accuracy),
    }


def figures_of(bench: Bench, train: list[Example], test: list[Example]) -> dict[str, float]:
    checks: dict[str, list[dict[str, float]]] = defaultdict(list)
    for seed in range(MODELS):
        draw = random.Random(seed)
        new = set(draw.sample(sorted({intent for _, intent in train}), 3))
        store = bench.new_store()
        learnt = [example for example in train if example[1] not in new]
        bench.fstore("ingest", store, as_file(bench.scratch / "train.csv", learnt, "train"))
        bench.fstore("train", store)
        known = [example for example in test if example[1] not in new]
        # The test split alone has too few texts of three intents.
        unknown = [example for example in train + test if example[1] in new]
        for _ in range(BATCHES_PER_MODEL):
            mixed = draw.sample(known, 800) + draw.sample(unknown, 200)
            checks["mixed"].append(check(bench, store, mixed, new))
            checks["clean"].append(check(bench, store, draw.sample(known, 1000), new))
    figures: dict[str, float] = {}
    for kind, rows in checks.items():
        figures |= {f"{kind} {key}": mean(row[key] for row in rows) for key in rows[0]}
        figures[f"{kind} alarms"] = sum(row["drift"] for row in rows)
        figures[f"{kind} worst"] = max(row["error"] for row in rows)
    return figures


def measure(bench: Bench) -> Table:
    banking = bench.corpora.get("banking77")
    clinc = json.loads((bench.corpora.unpack("clinc150") / "data_full.json").read_text())
    splits = ("train", "test")
    corpora = {
        "banking77": [[(row["text"], row["labels"]) for row in banking.rows(s)] for s in splits],
        "clinc150": [[(text, intent) for text, intent in clinc[s]] for s in splits],
    }
    table = Table("Drift", NOTE, {name: figures_of(bench, *own) for name, own in corpora.items()})
    table.row("mixed batches that fire, of 20", "mixed alarms", WHOLE)
    table.row("clean batches that fire, of 20", "clean alarms", WHOLE)
    table.row("intents recovered, of 3", "mixed recovered", "{:.2f}")
    for kind in ("mixed", "clean"):
        table.row(f"{kind}: groups", f"{kind} groups", "{:.2f}")
        table.row(f"{kind}: true accuracy", f"{kind} accuracy", SCORE)
        table.row(f"{kind}: expected accuracy", f"{kind} expected", SCORE)
        table.row(f"{kind}: mean absolute error", f"{kind} error", SCORE)
        table.row(f"{kind}: largest error", f"{kind} worst", SCORE)
    return table
