"""From a CSV file with few labels to a scored model, beside SetFit."""

from bench import Bench
from corpora import Corpus
from table import SCORE, SECONDS, Table

from sections.labels import FEW, trained, with_few_labels

CORPORA = ["banking77"]
NOTE = (
    f"Both get {FEW} labels and use all-MiniLM-L6-v2. fstore: `ingest` and `train`, whole "
    "processes, which also embed the unlabelled texts that they learn from. SetFit times itself, "
    "without its imports and without loading the model."
)


def trial(bench: Bench, corpus: Corpus) -> dict[str, float]:
    sample, names = with_few_labels(bench, corpus, FEW, 0)
    ours = trained(bench, sample, "all-MiniLM-L6-v2", names)
    theirs = bench.peers.pretrained("setfit", sample)
    return {
        "fstore": ours.seconds,
        "fstore F1": ours.figure("micro_f1"),
        "SetFit": theirs.figure("seconds"),
        "SetFit F1": theirs.figure("micro_f1"),
    }


def measure(bench: Bench) -> Table:
    results = {name: bench.medians(trial, bench.corpora.get(name)) for name in CORPORA}
    table = Table("Against SetFit", NOTE, results)
    for name in ["fstore", "SetFit"]:
        table.row(f"accuracy, {name}", f"{name} F1", SCORE)
    for name in ["fstore", "SetFit"]:
        table.row(f"seconds, {name}", name, SECONDS)
    table.ratio("speed against SetFit", "SetFit", "fstore")
    return table
