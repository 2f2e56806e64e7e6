"""Embedding with all-MiniLM-L6-v2, beside ONNX Runtime and sentence-transformers."""

import csv
from pathlib import Path

from bench import Bench
from corpora import Corpus
from process import run
from table import SECONDS, WHOLE, Table

MODEL = "all-MiniLM-L6-v2"
PEERS = {"onnx": "ONNX Runtime, int8", "sentence-transformers": "sentence-transformers"}
PEER_SCRIPT = Path(__file__).parents[1] / "embed_peer.py"
SAMPLE = 1000
ONE_AT_A_TIME = 100
NOTE = (
    f"About {SAMPLE:,} test texts, evenly spaced, are embedded with {MODEL}. The times include "
    "tokenising but not loading the model. The bare products are oneDNN's int8 products for as "
    "many tokens, without attention or anything between them. One text is the median of "
    f"{ONE_AT_A_TIME} single calls. A cold start is a whole process that embeds one text, with the "
    "files in the page cache and the hub offline."
)


def write_sample(corpus: Corpus, path: Path) -> list[str]:
    """Returns the texts, each ending in a zero byte."""
    step = max(1, sum(1 for _ in corpus.rows("test")) // SAMPLE)
    rows = [row for number, row in enumerate(corpus.rows("test")) if number % step == 0]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return [f"{row['title']} {row['text']}".replace("\0", "").strip() + "\0" for row in rows]


def trial(bench: Bench, corpus: Corpus) -> dict[str, float]:
    sample, program = bench.scratch / "sample.csv", bench.build / "embed_texts"
    texts = write_sample(corpus, sample)
    few = "".join(texts[:ONE_AT_A_TIME])
    python = bench.peers.pretrained_python()

    ours = run(program, MODEL, "all", text="".join(texts))
    figures = {key: ours.figure(key) for key in ("seconds", "cpu_seconds", "products_cpu_seconds")}
    figures["memory"] = run(program, MODEL, "first", text="".join(texts)).peak_mib
    for peer in PEERS:
        theirs = bench.peers.pretrained(peer, sample)
        figures |= {peer: theirs.figure("seconds"), f"{peer} memory": theirs.peak_mib}
    figures["one"] = run(program, MODEL, "each", text=few).figure("seconds")
    figures["onnx one"] = run(python, PEER_SCRIPT, "onnx", text=few).figure("seconds")
    figures["cold"] = run(program, MODEL, "first", text=texts[0]).seconds
    offline = ("env", "HF_HUB_OFFLINE=1", python, PEER_SCRIPT, "sentence-transformers")
    figures["their cold"] = run(*offline, text=texts[0]).seconds
    return figures


def measure(bench: Bench) -> Table:
    run("cmake", "--build", bench.build, "--target", "embed_texts")
    table = Table("Pretrained encoder", NOTE, bench.per_corpus(trial))
    table.row("seconds, fstore", "seconds", SECONDS)
    for peer, name in PEERS.items():
        table.row(f"seconds, {name}", peer, SECONDS)
        table.ratio(f"speed against {name}", peer, "seconds")
    table.ratio("speed against the bare products", "products_cpu_seconds", "cpu_seconds")
    table.row("peak MiB, fstore", "memory", WHOLE)
    for peer, name in PEERS.items():
        table.row(f"peak MiB, {name}", f"{peer} memory", WHOLE)
    table.row("one text: seconds, fstore", "one", "{:.4f}")
    table.ratio("speed on one text against ONNX Runtime", "onnx one", "one")
    table.row("cold start: seconds, fstore", "cold", SECONDS)
    table.ratio("speed of a cold start against sentence-transformers", "their cold", "cold")
    return table
