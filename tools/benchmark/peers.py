"""The jobs that fstore is compared with. Each prints its own times as one line of JSON."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corpora import Corpus
from process import Run, run


@dataclass(frozen=True)
class Peers:
    """An interpreter that is not given is installed in `work` on first use, with micromamba."""

    shared: Path
    work: Path
    given_python: Path | None
    given_vw_python: Path | None

    def python(self) -> Path:
        packages = ["scikit-learn", "pandas", "python-duckdb"]
        return self.given_python or self._environment("peers", packages)

    def vw_python(self) -> Path:
        return self.given_vw_python or self._environment("vw", ["vowpalwabbit", "setuptools<80"])

    def pretrained_python(self) -> Path:
        packages = ["pytorch-cpu", "sentence-transformers", "onnxruntime", "pandas", "pip"]
        return self._environment("pretrained", packages, from_pip=["setfit"])

    def pretrained(self, job: str, texts: Path) -> Run:
        whole = run(self.pretrained_python(), self._job("pretrained"), job, texts)
        # SetFit prints its losses before the job's own line.
        return replace(whole, output=whole.output.splitlines()[-1])

    def sklearn(self, corpus: Corpus) -> Run:
        return run(self.python(), self._job("sklearn"), "train", corpus.path)

    def sklearn_strong(self, corpus: Corpus) -> Run:
        return run(self.python(), self._job("sklearn_strong"), corpus.path)

    def fasttext(self, corpus: Corpus) -> Run:
        return run(sys.executable, self._job("fasttext"), corpus.path)

    def vw(self, corpus: Corpus) -> Run:
        """For corpora with one label per document."""
        return run(self.vw_python(), self._job("vw"), corpus.path)

    def duckdb(self, corpus: Corpus) -> Run:
        return run(self.python(), self._job("duckdb"), corpus.path)

    def _job(self, peer: str) -> Path:
        return self.shared / "peers" / f"{peer}_job.py"

    def _environment(self, name: str, packages: list[str], from_pip: Sequence[str] = ()) -> Path:
        prefix = self.work / "environments" / name
        python = prefix / "bin" / "python"
        if not python.exists():
            run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *packages)
            if from_pip:
                run(python, "-m", "pip", "install", *from_pip)
        return python
