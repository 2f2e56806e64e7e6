"""The public corpora, as the CSV files that every contender reads."""

import csv
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from process import run

ARCHIVES = {
    "reuters": "reuters21578",
    "news20": "20news-bydate",
    "ohsumed": "ohsumed-20000",
    "banking77": "banking77",
}
NAMES = list(ARCHIVES)


@dataclass(frozen=True)
class Corpus:
    name: str
    path: Path  # columns id, split, title, text, labels

    def rows(self, split: str) -> Iterator[dict[str, str]]:
        csv.field_size_limit(1 << 30)
        with self.path.open(newline="", encoding="utf-8") as file:
            yield from (row for row in csv.DictReader(file) if row["split"] == split)

    def single_label(self) -> bool:
        return all(row["labels"] and "|" not in row["labels"] for row in self.rows("train"))


@dataclass(frozen=True)
class Corpora:
    """Iterates over the chosen corpora. Each is prepared on first use and kept in `work`."""

    shared: Path
    work: Path
    chosen: Sequence[str]

    def __iter__(self) -> Iterator[Corpus]:
        return map(self.get, self.chosen)

    def unpack(self, archive: str) -> Path:
        """The folder that holds the contents of data/ARCHIVE.tar.xz."""
        data = self.work / "data"
        done = data / f"{archive}.unpacked"
        if not done.exists():
            data.mkdir(exist_ok=True)
            run("tar", "-xf", self.shared / "data" / f"{archive}.tar.xz", "-C", data)
            done.touch()
        return data / archive

    def get(self, name: str) -> Corpus:
        path = self.work / f"{name}.csv"
        if not path.exists():
            data = self.unpack(ARCHIVES.get(name, name)).parent
            # Written elsewhere first, so that an interrupted run leaves no half of a corpus.
            run(sys.executable, self.shared / "peers" / "corpora.py", data, data, name)
            (data / path.name).rename(path)
        return Corpus(name, path)
