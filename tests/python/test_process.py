"""Living in someone else's process: its locks, threads, forks and signals."""

import io
import multiprocessing
import os
import random
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import fstore
import pytest
from conftest import SAMPLE
from fstore._extension import _load_through_c

pytestmark = pytest.mark.filterwarnings("ignore::fstore.FstoreWarning")


def another_process_can_write(path):
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True).returncode == 0


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_connection_of_sqlite3_keeps_its_lock(store, journal):
    with closing(sqlite3.connect(store)) as db:
        db.execute(f"PRAGMA journal_mode = {journal}")
        db.execute("BEGIN IMMEDIATE")
        db.execute("CREATE TABLE mine (x)")
        store.info()
        fstore.load_model(store)
        fstore.open("other.db").ingest(store.path, query="SELECT text FROM documents", label="none")
        with pytest.raises(fstore.StoreBusyError, match="wait="):
            fstore.open(store, wait=0).train()
        assert not another_process_can_write(store.path)
        db.commit()
    assert store.sql("SELECT count(*) AS n FROM mine").n[0] == 0
    assert store.check().empty


def test_opening_the_file_in_this_process_would_lose_the_lock(store):
    with closing(sqlite3.connect(store)) as db:
        db.execute("BEGIN IMMEDIATE")
        assert not another_process_can_write(store.path)
        store.path.open().close()
        assert another_process_can_write(store.path)


@pytest.mark.parametrize("load", [fstore.load, _load_through_c])
def test_load_adds_the_functions_and_leaves_loading_off(store, load):
    with closing(sqlite3.connect(store)) as db:
        load(db)
        assert db.execute("SELECT fs_predict('default', 'late parcel')").fetchone() == ("delivery",)
        with pytest.raises(sqlite3.OperationalError, match="not authorized"):
            db.execute("SELECT load_extension(?)", [fstore.extension_path()])
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        load(db)


def test_an_exported_model_serves_without_its_file(store, texts):
    store.train(name="only")
    store.export(output="model.db", format="model", model="only")
    model = fstore.load_model("model.db")
    Path("model.db").unlink()
    assert [p.labels for p in model.predict(texts)] == store.predict(texts).labels.tolist()
    assert model.predict("late parcel").label == "delivery"
    assert len(model.predict("late parcel", top=3).probabilities) == 3

    data = model.to_bytes()
    for damaged in (data[:-1], data[:99] + b"?" + data[100:], b""):
        with pytest.raises(ValueError, match="damaged|not an fstore model"):
            fstore.load_model(damaged)
    with pytest.raises(fstore.StoreError, match="not an fstore store"):
        fstore.load_model(SAMPLE)


def test_a_service_imports_neither_pandas_nor_scikit_learn(store):
    script = "import fstore, sys; fstore.load_model('s.db').predict('a'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "sklearn"} & set(modules)


def test_many_threads_share_a_model(store, texts):
    model = fstore.load_model(store)
    expected = model.predict(texts)
    sizes = [1, 2, 32, 33, 240] * 40
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda size: model.predict(texts[-size:]), sizes)
        assert list(results) == [expected[-size:] for size in sizes]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_works_in_a_child_forked_while_the_threads_are_busy(store, texts, labels):
    model = fstore.load_model(store)
    expected = model.predict(texts)
    fitted = fstore.TextClassifier().fit(texts, labels).model_.to_bytes()
    stop = threading.Event()

    def keep_busy():
        while not stop.is_set():
            model.predict_proba(texts * 10)

    def in_child():
        assert model.predict(texts) == expected
        assert model.predict(texts[0]) == expected[0]
        assert fstore.TextClassifier().fit(texts, labels).model_.to_bytes() == fitted
        assert not store.info().empty

    with ThreadPoolExecutor(1) as pool:
        pool.submit(keep_busy)
        try:
            for _ in range(10):
                child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
                child.start()
                child.join(120)
                assert child.exitcode == 0
        finally:
            stop.set()


@pytest.fixture
def ctrl_c():
    """A job that a shell starts in the background ignores the signal."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_long_fit_shows_progress_and_stops_for_ctrl_c(ctrl_c, monkeypatch):
    chance = random.Random(0)
    texts = [" ".join(f"w{chance.randrange(5000)}" for _ in range(100)) for _ in range(10_000)]
    labels = [chance.randrange(200) for _ in texts]
    shown = threading.Event()

    class Terminal(io.StringIO):
        def flush(self):
            shown.set()

    def press_ctrl_c():
        shown.wait()
        os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(sys, "stderr", Terminal())
    threading.Thread(target=press_ctrl_c, daemon=True).start()
    model = fstore.TextClassifier(tune=True, progress=True)
    with pytest.raises(KeyboardInterrupt):
        model.fit(texts, labels)
    assert sys.stderr.getvalue().startswith("\rfstore: ")
    assert not hasattr(model, "classes_")


def test_ctrl_c_undoes_a_verb(ctrl_c, store):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
    stop = threading.Event()

    def press_ctrl_c_once_it_has_written():
        while not Path("s.db-journal").exists():
            if stop.wait(0.01):
                return
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    signal.siginterrupt(signal.SIGINT, False)  # as importing Polars does
    threading.Thread(target=press_ctrl_c_once_it_has_written).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            store.sql(f"DELETE FROM labels; {endless}")
    finally:
        stop.set()
    assert os.listdir() == ["s.db"]
    assert store.sql("SELECT count(*) AS n FROM labels").n[0] == 240
