"""Accuracy with a pretrained encoder, from no label to all of them."""

import sys
from pathlib import Path
from statistics import mean

from bench import Bench
from corpora import Corpus
from process import Run, run
from table import SCORE, Table

FEW = 150
SEEDS = (0, 1, 2)
NAMED = ["banking77", "clinc150"]  # their categories' names say what they hold
SHORT = [*NAMED, "polarity", "phrasebank"]
NOTE = (
    f"Micro-F1 on the test split. With {FEW} labels it is the mean over {len(SEEDS)} random "
    "samples. With few labels or none, the other training texts are in the store unlabelled, and "
    "`--categories` gives the categories' names."
)


def with_few_labels(bench: Bench, corpus: Corpus, count: int, seed: int) -> tuple[Path, Path]:
    """Returns the sample and a file of its categories."""
    sample, names = bench.scratch / "few.csv", bench.scratch / "names.txt"
    script = bench.peers.shared / "peers" / "few_labels.py"
    sample.write_text(run(sys.executable, script, corpus.path, count, seed).output)
    names.write_text("\n".join({row["labels"] for row in corpus.rows("train")}))
    return sample, names


def trained(bench: Bench, path: Path, encoder: str, names: Path | None = None) -> Run:
    store = bench.new_store()
    options: list[str | Path] = ["--encoder", encoder] if encoder else []
    options += ["--categories", names] if names else []
    return bench.fstore("ingest", store, path).then(
        bench.fstore("train", store, "--json", *options)
    )


def figures(bench: Bench, corpus: Corpus) -> dict[str, float]:
    def few(count: int, seed: int, encoder: str) -> float:
        sample, names = with_few_labels(bench, corpus, count, seed)
        return trained(bench, sample, encoder, names).figure("micro_f1")

    encoders = ["", "english", *(["multilingual"] if corpus.name == "wisesight" else [])]
    found = {
        f"all {encoder}": trained(bench, corpus.path, encoder).figure("micro_f1")
        for encoder in encoders
    }
    for encoder in encoders if corpus.name in SHORT else []:
        found[f"few {encoder}"] = mean(few(FEW, seed, encoder) for seed in SEEDS)
    if corpus.name in NAMED:
        found["none english"] = few(0, 0, "english")
    return found


def measure(bench: Bench) -> Table:
    long = [name for name in ("news20", "ohsumed") if name in bench.corpora.chosen]
    results = {
        name: figures(bench, bench.corpora.get(name)) for name in [*SHORT, *long, "wisesight"]
    }
    table = Table("Few labels and many", NOTE, results)
    table.row("no label, `english`", "none english", SCORE)
    table.row(f"{FEW} labels, no encoder", "few ", SCORE)
    table.row(f"{FEW} labels, `english`", "few english", SCORE)
    table.row("all labels, no encoder", "all ", SCORE)
    table.row("all labels, `english`", "all english", SCORE)
    table.row("all labels, `multilingual`", "all multilingual", SCORE)
    return table
