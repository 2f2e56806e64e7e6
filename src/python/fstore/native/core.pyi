from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fstore._declared import Embed
from fstore._texts import Documents
from fstore._watcher import Watcher

# A category's position, its score and its probability.
_Verdict = tuple[int, float, float]
_Labels = Sequence[Sequence[str]]

cause_columns: list[str]

def to_markdown(columns: list[str], rows: list[list[object]], digits: int, /) -> str: ...
def to_latex(columns: list[str], rows: list[list[object]], digits: int, /) -> str: ...
def to_svg(columns: list[str], rows: list[list[object]], figure: dict[str, str], /) -> str: ...

class Model:
    @staticmethod
    def load(data: bytes, encoder: str | Embed | None, watcher: Watcher, /) -> Model: ...
    @staticmethod
    def fit(
        documents: Documents,
        labels: _Labels,
        unlabelled: Documents,
        options: dict[str, str],
        embed: Embed | None,
        watcher: Watcher,
        /,
    ) -> Model: ...
    def to_bytes(self) -> bytes: ...
    def categories(self) -> list[str]: ...
    def thresholds(self) -> dict[str, float] | None: ...
    def scores(self, documents: Documents, watcher: Watcher, /) -> NDArray[np.float64]: ...
    def probabilities(self, documents: Documents, watcher: Watcher, /) -> NDArray[np.float64]: ...
    def predict(
        self, documents: Documents, options: dict[str, str], watcher: Watcher, /
    ) -> list[tuple[list[_Verdict], _Verdict | None]]: ...
    def explain(
        self, document: Documents, category: str | None, limit: int, /
    ) -> list[list[object]]: ...

class TermVectors:
    @staticmethod
    def fit(
        documents: Documents, labels: _Labels, options: dict[str, str], watcher: Watcher, /
    ) -> TermVectors: ...
    def terms(self) -> list[str]: ...
    def transform(
        self, documents: Documents, watcher: Watcher, /
    ) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int64]]: ...
