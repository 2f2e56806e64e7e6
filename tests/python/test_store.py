import gzip
import html
import inspect
import logging
import math
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import fstore
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pytest
from conftest import SAMPLE, command, rows_of

pytestmark = pytest.mark.filterwarnings("ignore::fstore.FstoreWarning")

DOCUMENTS = """
    SELECT key, split, text, meta,
        (SELECT group_concat(category) FROM labels WHERE document_id = d.id) AS labels
    FROM documents AS d ORDER BY id
"""


def options_in_help(verb):
    own = command(verb, "--help").partition("Common options")[0]
    names = re.findall(r"^  (?:-\w,)?--([\w-]+)", own, re.MULTILINE)
    return {name.replace("-", "_") for name in names} - {"help"}


def keywords_of(function):
    parameters = inspect.signature(function).parameters.values()
    return {p.name.rstrip("_") for p in parameters if p.kind == p.KEYWORD_ONLY}


def test_every_verb_is_a_method_with_the_same_options():
    verbs = re.findall(r"^  ([a-z]+)  ", command("--help").partition("Verbs")[2], re.MULTILINE)
    assert set(verbs) == {name for name in dir(fstore.Store) if not name.startswith("_")}
    for verb in verbs:
        method = getattr(fstore.Store, verb)
        assert keywords_of(method) == options_in_help(verb), verb
        assert not re.search(r"--\w", method.__doc__), verb


def test_a_round_of_labelling_takes_frames(tmp_path):
    tickets = pd.read_csv(SAMPLE)
    store = fstore.open(tmp_path / "rounds.db")
    store.ingest(tickets.assign(label=tickets.label.where(tickets.id % 4 == 0)))
    batch = store.audit(kind="next", limit=20)
    batch["label"] = batch.id.astype(int).map(tickets.set_index("id").label)
    assert store.label(batch)[["labelled", "train", "test"]].to_numpy().tolist() == [[20, 16, 4]]
    assert store.label(pd.DataFrame({"id": [4, 8], "label": ["travel", None]})).changed[0] == 1
    assert store.label(rename={"travel": "billing"}).merged.tolist() == [1]
    assert store.label(undo=True).origin.tolist() == ["rename"]
    assert store.curve(points=2).documents.is_monotonic_increasing
    with pytest.raises(ValueError, match="terminal"):
        store.label()


def test_the_estimators_have_the_options_of_their_verbs():
    analysis = options_in_help("analysis")
    classifier = keywords_of(fstore.TextClassifier) - {"n_jobs", "progress", "abstain_label"}
    assert analysis <= classifier <= analysis | options_in_help("train")
    assert {"learner", "cost", "tune", "seed", "precision"} <= classifier
    vectorizer = keywords_of(fstore.TextVectorizer) - {"n_jobs", "progress", "weighting"}
    assert vectorizer <= analysis | options_in_help("top")
    assert analysis | {"by", "limit", "window"} <= vectorizer


def test_methods_return_the_rows_of_the_command(store):
    top = store.top(category="billing", limit=3, by="chi2")
    words = "top", "s.db", "--category", "billing", "--limit", 3, "--by", "chi2"
    assert top.to_dict("records") == rows_of(*words)
    assert store.train(name="nb", learner="bayes").micro_f1[0] > 0.8
    assert "micro_f1" in set(store.compare("default", "nb").metric)
    assert store.select("best", limit=50).features[0] == 50
    assert set(store.judge("best", sizes=[10, 20])["size"]) == {10, 20}
    assert store.explain("My parcel is late").category[0] == "delivery"
    assert store.export(output=Path("train.svm"), split="train") is None
    assert len(Path("train.svm").read_text().splitlines()) > 100
    assert store.remove(1, "2").removed[0] == 2
    assert store.check().empty


def test_drift_is_a_result_and_no_exception(store):
    jobs = pd.DataFrame({"text": [f"Vacancy {'x' * n} hiring cooks" for n in range(1, 41)]})
    assert store.drift(jobs).drift[0] == 1
    assert store.drift(jobs, groups=True).texts[0] == 40
    assert store.drift(split="test").drift[0] == 0


def test_folds_become_the_tables_and_figures_of_the_command(store):
    folds = store.eval(folds=3, repeats=2, per_fold=True)
    words = "eval", "s.db", "--folds", 3, "--repeats", 2, "--per-fold"
    assert fstore.to_svg(folds, x="fold", y="micro_f1", series="repeat") == command(*words, "--svg")
    assert store.compare("default", "default", folds=2).p[0] == 0.5
    query = "SELECT 'a_&|' AS t, 0.5 AS r, 2 AS n, NULL AS e"
    assert fstore.to_latex(store.sql(query)) == command("sql", "s.db", query, "--latex")
    assert fstore.to_markdown(store.sql(query)) == command("sql", "s.db", query, "--markdown")
    assert "| a, b | 0.5, 1.0 |" in fstore.to_markdown(
        pd.DataFrame({"x": [["a", "b"]], "y": [[0.5, 1.0]]}), digits=1
    )


def test_run_gives_each_table_by_name(store):
    Path("e.toml").write_text(
        '[[table]]\nname = "one"\ntitle = "One"\nquery = "SELECT 1 AS a"\n'
        '[[table]]\nname = "two"\ntitle = "Two"\nquery = "SELECT 2 AS b"\n'
    )
    tables = store.run("e.toml")
    assert {name: frame.to_dict("list") for name, frame in tables.items()} == {
        "one": {"a": [1]},
        "two": {"b": [2]},
    }


def test_sql_keeps_the_types_of_values(store):
    query = "SELECT :a AS a, :b AS b, :c AS c, :d AS d, -9e999 AS e"
    row = store.sql(query, a="12", b=2**62 + 1, c=0.1, d=None).to_dict("records")
    assert row == [{"a": "12", "b": 2**62 + 1, "c": 0.1, "d": None, "e": -math.inf}]
    assert store.sql("SELECT 9007199254740993 AS n UNION ALL SELECT NULL").n[0] == 2**53 + 1
    assert store.sql("SELECT 1 AS one WHERE 0").columns.tolist() == ["one"]
    assert len(store.sql("common_terms", limit=3)) == 3


def saved(write, name):
    def save(frame):
        write(frame, name)
        return name

    return save


def write_gzipped_parquet(frame, name):
    Path(name).write_bytes(gzip.compress(frame.to_parquet()))


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame,
        lambda frame: frame.set_index("id"),
        lambda frame: frame.astype({"label": "category"}),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
        pl.from_pandas,
        pa.Table.from_pandas,
        lambda frame: pa.Table.from_pandas(frame).to_reader(),
        saved(pd.DataFrame.to_parquet, "it's.parquet"),
        saved(pyarrow.feather.write_feather, "s.arrow"),
        saved(write_gzipped_parquet, "s.parquet.gz"),
    ],
)
def test_ingests_a_frame_as_it_does_the_file(sample, form):
    fstore.open("file.db").ingest(SAMPLE)
    assert fstore.open("frame.db").ingest(form(sample)).added[0] == 240
    assert fstore.open("frame.db").sql(DOCUMENTS).equals(fstore.open("file.db").sql(DOCUMENTS))


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame, pa.table])
def test_ingests_lists_of_labels_and_missing_values(form):
    store = fstore.open("s.db")
    columns = {"text": ["a b", 'c\n"d"', "é"], "tags": [["x", "y"], ["y"], None]}
    store.ingest(form({**columns, "n": [1.5, math.nan, math.inf]}), label="tags", split="train")
    stored = store.sql(DOCUMENTS)
    assert stored.text.tolist() == columns["text"]
    assert stored.labels.fillna("").tolist() == ["x,y", "y", ""]


def test_the_command_reads_parquet_files_and_their_splits(sample):
    Path("data").mkdir()
    sample[:200].to_parquet("data/train.parquet")
    sample[200:].to_parquet("data/test.parquet")
    (counts,) = rows_of("ingest", "s.db", "data")
    assert (counts["train"], counts["test"]) == (200, 40)

    Path("cut.parquet").write_bytes(Path("data/train.parquet").read_bytes()[:-20])
    with pytest.raises(subprocess.CalledProcessError) as failure:
        command("ingest", "new.db", "cut.parquet")
    assert re.search("cut.parquet.*pyarrow cannot read", failure.value.stderr)
    assert not Path("new.db").exists()


def test_predictions_line_up_with_the_frame(store):
    frame = pd.DataFrame({"text": ["charged twice", None, "parcel late", ""]}, index=[7, 5, 3, 1])
    predicted = store.predict(frame)
    assert predicted.labels.to_dict() == {7: ["billing"], 5: [], 3: ["delivery"], 1: []}
    assert store.predict(["charged twice"], top=2).labels[0][0] == "billing"
    assert store.predict(frame.text.dropna()).index.tolist() == [7, 3, 1]
    assert store.predict([]).empty


@pytest.mark.filterwarnings("ignore::fstore.FstoreWarning")
def test_any_column_and_any_slice(store):
    store.train(name="money", where="date < '2025-04'", target="label = 'billing'")
    assert store.eval(model="money", per_category=True).category.tolist() == ["0", "1"]
    groups = store.eval(model="money", group="label")
    assert groups.value.tolist() == ["account", "billing", "delivery", "fault"]
    assert store.top(all=True, category="billing").leans.eq("for").all()
    assert store.trend("refund", by="week").documents.sum() == 240


def test_documents_without_a_value_in_the_target_are_warned_of(store):
    with pytest.warns(fstore.FstoreWarning, match="for having no value"):
        store.top(target="nullif(label, 'billing')")


def test_a_report_displays_in_a_frame_of_its_own(store):
    report = store.report()
    assert "billing" in report.html
    assert not Path("report.html").exists()
    assert html.unescape(re.search(r'srcdoc="([^"]*)"', report._repr_html_())[1]) == report.html
    assert store.report(output="r.html").html == Path("r.html").read_text()
    brief = store.report(title="Q3", sections=["categories"], axis_title={"Texts": "Tickets"}).html
    assert "<title>Q3</title>" in brief
    assert "&quot;y&quot;:&quot;Tickets&quot;" in brief
    assert 'id="summary"' not in brief


def test_cautions_are_warnings_and_routine_notes_are_logged(store, caplog):
    with caplog.at_level(logging.INFO, "fstore"):
        store.ingest(pd.DataFrame({"text": ["more"], "label": ["billing"]}), split="train")
    assert "stored 1 new document" in caplog.text
    with pytest.warns(fstore.FstoreWarning, match=r"older than its data; Store\.\w+\(") as caught:
        store.predict(["charged twice"])
    assert caught[0].filename == __file__


def test_failures_are_exceptions_in_pythons_terms(store):
    with pytest.raises(FileNotFoundError, match=r"make it with Store.ingest\(\)$"):
        fstore.open("none.db").info()
    with pytest.raises(FileNotFoundError):
        store.ingest("none.csv")
    with pytest.raises(ValueError, match="^the data: found no documents"):
        store.ingest(pd.DataFrame())
    with pytest.raises(ValueError, match="^min_documents: expected"):
        store.top(min_documents="many")
    with pytest.raises(ValueError, match="only one of limit=, reduce= and limit_like="):
        store.top(limit=1, reduce=0.5)
    with pytest.raises(fstore.StoreError, match="no such table"):
        store.sql("DELETE FROM labels; SELECT * FROM nowhere")
    assert store.sql("SELECT count(*) AS n FROM labels").n[0] == 240

    with closing(sqlite3.connect(store)) as db, db:
        db.execute("DROP VIEW occurrences")
    with pytest.raises(fstore.FaultFoundError) as failure:
        store.check()
    assert "occurrences" in failure.value.rows.to_string()


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("fstore check --rebuild mends it", "Store.check(rebuild=True) mends it"),
        ("pass --text with another", "pass text= with another"),
        ("try --text body --label topic", "try text='body', label='topic'"),
        ("pass --format csv if it has columns", "pass format='csv' if it has columns"),
        ("train it with --min-documents 2 to", "train it with min_documents=2 to"),
        ("found '--text fstore top' and --nonsense", "found '--text fstore top' and --nonsense"),
    ],
)
def test_messages_are_reworded(message, expected):
    from fstore._errors import reworded

    assert reworded(message) == expected
