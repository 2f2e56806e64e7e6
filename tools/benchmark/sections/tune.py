"""What `train --tune` gains and costs, and accuracy on four more corpora."""

import other_corpora
from bench import Bench
from corpora import Corpus
from table import RATIO, SCORE, SECONDS, Table

NOTE = (
    "The default blocks were chosen on training splits that include those of the last four "
    "corpora. The peers run at default settings, with character 1- and 2-grams for Chinese; fstore "
    "gets `--language german` for 10kgnad. Macro-F1 is over the categories that have test "
    "documents."
)


def trial(bench: Bench, corpus: Corpus) -> dict[str, float]:
    store = bench.new_store()
    language = other_corpora.LANGUAGES.get(corpus.name, "english")
    ingest = bench.fstore("ingest", store, corpus.path, "--language", language)
    default = ingest.then(bench.fstore("train", store, "--json"))
    tuned = bench.fstore("train", store, "--tune", "--name", "tuned", "--json")
    theirs = other_corpora.for_peers(corpus)
    sklearn, fasttext = bench.peers.sklearn(theirs), bench.peers.fasttext(theirs)
    runs = {"fstore": default, "`--tune`": tuned, "scikit-learn": sklearn, "fastText": fasttext}
    return {
        **{f"micro-F1, {name}": run.figure("micro_f1") for name, run in runs.items()},
        "macro-F1, fstore": default.figure("macro_f1_present"),
        "macro-F1, `--tune`": tuned.figure("macro_f1_present"),
        "seconds, `ingest` and `train`": default.seconds,
        "seconds, `--tune`": tuned.seconds,
        "seconds, scikit-learn": sklearn.figure("seconds"),
        "seconds, fastText": fasttext.figure("seconds"),
        "time, `--tune` / scikit-learn": tuned.seconds / sklearn.figure("seconds"),
    }


def measure(bench: Bench) -> Table:
    results = bench.per_corpus(trial)
    for name in other_corpora.READING:
        results[name] = bench.medians(trial, other_corpora.get(bench, name))
    table = Table("Tuning, and other corpora", NOTE, results)
    styles = {"seconds": SECONDS, "time": RATIO, "micro-F1": "{:.4f}", "macro-F1": SCORE}
    for key in next(iter(results.values())):
        table.row(key, key, styles[key.partition(",")[0]])
    return table
