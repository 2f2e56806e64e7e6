"""Simulated rounds of labelling, beside labelling at random."""

import csv
import io
import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

from bench import Bench
from table import SCORE, Table

Example = tuple[str, str]  # a text and its label

FIRST, BATCH, TOTAL = 150, 100, 1550
SEEDS = range(5)
NOTE = (
    f"The official training split is the pool. {FIRST} random documents start with their labels, "
    f"and batches of {BATCH} from `audit --kind next` get theirs until {TOTAL:,} are labelled. "
    "Reported accuracy is what `train` prints, and true accuracy is that on the official test "
    f"split, which the store never holds. Each figure is a mean over {len(SEEDS)} seeds."
)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def start(bench: Bench, pool: Sequence[Example], labelled: int, *options: str) -> Path:
    """A store of the pool, in which the first documents have their labels."""
    rows = ((i, text, label if i < labelled else "") for i, (text, label) in enumerate(pool))
    store = bench.new_store()
    bench.fstore("ingest", store, "-", *options, text=as_csv(["id", "text", "label"], rows))
    return store


def accuracies(bench: Bench, store: Path, test: Sequence[Example]) -> tuple[float, float]:
    """Trains, and returns the reported accuracy and the true one."""
    reported = bench.fstore("train", store, "--json").figure("accuracy")
    texts = as_csv(["id", "text"], enumerate(text for text, _ in test))
    output = bench.fstore("predict", store, "-", "--format", "csv", "--json", text=texts).output
    pairs = zip(json.loads(output), test, strict=True)
    return reported, mean(row["labels"] == [label] for row, (_, label) in pairs)


def label_batch(bench: Bench, store: Path, pool: Sequence[Example], *options: str | int) -> None:
    sheet = bench.fstore("audit", store, "--kind", "next", "--limit", BATCH, "--csv", *options)
    ids = [int(row["id"]) for row in csv.DictReader(io.StringIO(sheet.output))]
    bench.fstore("label", store, "-", text=as_csv(["id", "label"], ((i, pool[i][1]) for i in ids)))


def trial(
    bench: Bench, examples: Sequence[Example], test: Sequence[Example], seed: int
) -> dict[str, float]:
    pool = random.Random(seed).sample(examples, len(examples))
    store = start(bench, pool, FIRST)
    rounds = [accuracies(bench, store, test)]
    for _ in range(FIRST, TOTAL, BATCH):
        label_batch(bench, store, pool, "--seed", seed)
        rounds.append(accuracies(bench, store, test))
    reported, true = rounds[-1]
    at_random = accuracies(bench, start(bench, pool[:TOTAL], TOTAL), test)[1]
    untested = accuracies(bench, start(bench, pool[:TOTAL], TOTAL, "--split", "train"), test)[1]
    return {
        "reported": reported,
        "true": true,
        "bias": reported - true,
        "error": abs(reported - true),
        "bias of rounds": mean(said - real for said, real in rounds),
        "error of rounds": mean(abs(said - real) for said, real in rounds),
        "random": at_random,
        "gain": true - at_random,
        "untested": untested,
    }


def over_seeds(
    bench: Bench, examples: Sequence[Example], test: Sequence[Example]
) -> dict[str, float]:
    trials = [trial(bench, examples, test, seed) for seed in SEEDS]
    return {key: mean(figures[key] for figures in trials) for key in trials[0]}


def measure(bench: Bench) -> Table:
    banking = bench.corpora.get("banking77")
    clinc = json.loads((bench.corpora.unpack("clinc150") / "data_full.json").read_text())

    def of_banking(split: str) -> list[Example]:
        return [(row["text"], row["labels"]) for row in banking.rows(split)]

    figures = {
        "banking77": over_seeds(bench, of_banking("train"), of_banking("test")),
        "clinc150": over_seeds(bench, clinc["train"], clinc["test"]),
    }
    signed = "{:+.3f}"
    table = Table("Labelling in rounds", NOTE, figures)
    table.row("reported accuracy after the last round", "reported", SCORE)
    table.row("true accuracy", "true", SCORE)
    table.row("reported minus true", "bias", signed)
    table.row("the same without its sign", "error", SCORE)
    table.row("reported minus true, over all rounds", "bias of rounds", signed)
    table.row("the same without its sign", "error of rounds", SCORE)
    table.row("true accuracy with as many random labels", "random", SCORE)
    table.row("gain over random labels", "gain", signed)
    table.row("true accuracy if all those random labels are for training", "untested", SCORE)
    return table
