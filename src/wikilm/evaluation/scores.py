"""The score of each held-out article, for the report and for comparing two models article by article."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wikilm.formats.files import atomic, damaged


@dataclass(frozen=True, slots=True)
class ArticleScore:
    title: str
    tokens: int
    loss: float  # summed over its tokens, in nats
    bytes: int = 0  # of its text
    spelling: float = 0.0  # the nats that spelling its unknown words takes

    @property
    def perplexity(self) -> float:
        return math.exp(self.loss / self.tokens)


@dataclass(frozen=True)
class Scores:
    """A split's articles or a sample of them, and the content keys of what was scored."""

    articles: list[ArticleScore]
    model: str = ""
    vocabulary: str = ""
    text: str = ""  # of these articles, whatever their tokens


def write_scores(path: Path, scores: Scores) -> None:
    keys = {name: getattr(scores, name) for name in ("model", "vocabulary", "text")}
    with atomic(path) as temporary:
        pq.write_table(pa.Table.from_pylist(list(map(asdict, scores.articles)), metadata=keys), temporary)


def read_scores(path: Path) -> Scores:
    try:
        with pq.ParquetFile(path) as file:
            table = file.read()
        keys = {name.decode(): key.decode() for name, key in (table.schema.metadata or {}).items()}
        return Scores([ArticleScore(**row) for row in table.to_pylist()], **keys)
    except (pa.ArrowInvalid, TypeError) as error:
        raise damaged(path, error) from error
