"""Rare classes beside scikit-learn, and off-topic texts."""

import json
import random
from pathlib import Path
from statistics import mean

from bench import Bench
from corpora import Corpus
from other_corpora import write
from process import run
from table import SCORE, Table

PEER = Path(__file__).resolve().parents[1] / "sklearn_rare.py"
SHARES = [0.001, 0.002, 0.003, 0.004, 0.005] * 2
RARE_F1 = "SELECT f1 FROM category_metrics WHERE category = 'rare'"
SUSPECTED = """
SELECT (SELECT count(*) FROM audit WHERE label = 'rare') * 1.0 / count(*) AS share
FROM labels JOIN documents AS d ON d.id = document_id WHERE category = 'rare' AND split = 'train'"""
NOTE = (
    "Ten classes in turn are cut to between 0.1% and 0.5% of the training split, and all the other "
    "classes become one. The test split stays whole. scikit-learn is logistic regression with "
    "balanced class weights on tf-idf of words. The model of clinc150 sees no off-topic text."
)


def answers(bench: Bench, store: Path, *source: str, text: str = "") -> list[list[str]]:
    output = bench.fstore("predict", store, *source, "--precision", "0.95", "--json", text=text)
    return [row["labels"] for row in json.loads(output.output)]


def cut(corpus: Corpus, category: str, share: float, path: Path) -> Corpus:
    members = [row["id"] for row in corpus.rows("train") if row["labels"] == category]
    others = sum(row["labels"] != category for row in corpus.rows("train"))
    random.Random(0).shuffle(members)
    dropped = set(members[round(share * others) :])
    rows = (
        (row["id"], split, "", row["text"], "rare" if row["labels"] == category else "rest")
        for split in ("train", "test")
        for row in corpus.rows(split)
        if row["id"] not in dropped
    )
    return write(Corpus(category, path), rows)


def rare_classes(bench: Bench, corpus: Corpus) -> dict[str, float]:
    categories = sorted({row["labels"] for row in corpus.rows("train")})
    ours, theirs, suspected = [], [], []
    right: list[bool] = []
    for category, share in zip(random.Random(0).sample(categories, 10), SHARES, strict=True):
        skewed = cut(corpus, category, share, bench.scratch / "skewed.csv")
        store = bench.new_store()
        bench.fstore("ingest", store, skewed.path)
        bench.fstore("train", store)
        bench.fstore("audit", store, "--kind", "labels", "--limit", "all", keep_output=False)
        ours.append(bench.fstore("sql", store, RARE_F1, "--json").figure("f1"))
        suspected.append(bench.fstore("sql", store, SUSPECTED, "--json").figure("share"))
        theirs.append(run(bench.peers.python(), PEER, skewed.path).figure("f1"))
        given = zip(answers(bench, store, "--split", "test"), skewed.rows("test"), strict=True)
        right += [row["labels"] == "rare" for labels, row in given if labels == ["rare"]]
    figures = {"ours": mean(ours), "theirs": mean(theirs), "suspected": mean(suspected)}
    return figures | ({"precision": mean(right)} if right else {})


def off_topic(bench: Bench) -> dict[str, float]:
    splits = json.loads((bench.corpora.unpack("clinc150") / "data_full.json").read_text())
    rows = ((i, "train", "", text, label) for i, (text, label) in enumerate(splits["train"]))
    store = bench.new_store()
    bench.fstore("ingest", store, write(Corpus("clinc150", bench.scratch / "c.csv"), rows).path)
    bench.fstore("train", store)
    figures: dict[str, float] = {}
    for split in ("test", "oos_test"):
        lines = "".join(f"{text}\n" for text, _ in splits[split])
        figures[split] = mean(bool(labels) for labels in answers(bench, store, text=lines))
    return figures


def measure(bench: Bench) -> Table:
    figures = {
        corpus.name: rare_classes(bench, corpus)
        for corpus in bench.corpora
        if corpus.single_label()
    }
    table = Table(
        "Rare classes and off-topic texts", NOTE, figures | {"clinc150": off_topic(bench)}
    )
    table.row("mean F1 of the rare class, fstore", "ours", SCORE)
    table.row("mean F1 of the rare class, scikit-learn", "theirs", SCORE)
    table.row("share of its documents that the audit lists", "suspected", SCORE)
    table.row("its precision at `--precision 0.95`", "precision", SCORE)
    table.row("share of `test` answered at `--precision 0.95`", "test", SCORE)
    table.row("share of `oos_test` answered", "oos_test", SCORE)
    return table
