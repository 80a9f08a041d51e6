"""What is known of one experiment, commit or run, wherever it was found."""

from dataclasses import dataclass, field
from typing import Any

from wikilm.evaluation.scores import Scores
from wikilm.pipeline.freshness import Blocks
from wikilm.pipeline.params import FIELDS

DONE, NO_RESULTS = "done", "no results"
# A key that is not written down has its default. Those of `sample` change no figure.
DEFAULTS = {key: field.default for key, field in FIELDS.items() if not key.startswith("sample.")}


@dataclass
class Entry:
    name: str
    state: str  # only one that is DONE has figures
    params: dict[str, Any]  # by dotted key
    why: str = ""  # more about the state
    metrics: dict[str, float] = field(default_factory=dict)
    scores: Scores | None = None  # of the validation articles
    key: str | None = None  # the content keys of the model, and of the shards and code that made it
    data: str | None = None
    code: str | None = None
    parent: str | None = None
    run: str | None = None  # MLflow's id
    seconds: float | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """The params, and what else can set two models apart."""
        return self.params | ({"parent": self.parent, "code": self.code[:7]} if self.code else {})


def dotted(blocks: Blocks) -> dict[str, Any]:
    given = {
        f"{name}.{key}": block[key]
        for name, block in blocks.items()
        if isinstance(block, dict)
        for key in block
    }
    return {key: given.get(key, default) for key, default in DEFAULTS.items()}
