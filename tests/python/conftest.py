"""These tests are of the installed package. tools/check-wheel runs them."""

import json
import subprocess
import sys
from pathlib import Path

import fstore
import pandas as pd
import pytest

PROJECT = Path(__file__).resolve().parents[2]
SAMPLE = PROJECT / "tools/sample/support.csv"


def command(*words, text=""):
    """Runs the wheel's command, and returns what it printed."""
    line = [sys.executable, "-m", "fstore", *map(str, words)]
    return subprocess.run(line, input=text, text=True, capture_output=True, check=True).stdout


def rows_of(*words, text=""):
    return json.loads(command(*words, "--json", text=text))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sample():
    return pd.read_csv(SAMPLE)


@pytest.fixture
def texts(sample):
    return sample.text.tolist()


@pytest.fixture
def labels(sample):
    return sample.label.tolist()


@pytest.fixture
def store():
    """The sample with a test split, and a model."""
    command("ingest", "s.db", SAMPLE)
    command("train", "s.db")
    return fstore.open("s.db")


@pytest.fixture
def training_store():
    """The whole sample as the training split."""
    command("ingest", "all.db", SAMPLE, "--split", "train")
    return "all.db"
