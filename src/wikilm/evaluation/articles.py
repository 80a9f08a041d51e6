"""The score of each test article, for the report and for comparing two models article by article."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wikilm.storage.files import atomic, damaged


@dataclass(frozen=True, slots=True)
class ArticleScore:
    title: str
    tokens: int
    loss: float  # summed over its tokens, in nats

    @property
    def perplexity(self) -> float:
        return math.exp(self.loss / self.tokens)


def write_scores(path: Path, scores: list[ArticleScore]) -> None:
    with atomic(path) as temporary:
        pq.write_table(pa.Table.from_pylist([asdict(score) for score in scores]), temporary)


def read_scores(path: Path) -> list[ArticleScore]:
    try:
        return [ArticleScore(**row) for row in pq.ParquetFile(path).read().to_pylist()]
    except pa.ArrowInvalid as error:
        raise damaged(path, error) from error
