"""Opening the model that a command's `--model` names."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import MODEL, find_project, metrics_of
from wikilm.progress import say

if TYPE_CHECKING:
    from wikilm.inference.language_model import LanguageModel

MODEL_NAMES = "A folder, an experiment, a commit, a run or models:/NAME@champion"
model_option = click.option(
    "--model", "source", metavar="NAME", help=f"{MODEL_NAMES}.  [default: the project's model]"
)
models_option = click.option(
    "--model",
    "sources",
    metavar="NAME",
    multiple=True,
    help=f"{MODEL_NAMES}; repeat it for several.  [default: the project's model]",
)


class Opened(NamedTuple):
    model: "LanguageModel"
    description: str
    warnings: list[str]


def open_model(source: str | None) -> Opened:
    """Load a model. Without a source it is the project's, with a warning if that is out of date."""
    from wikilm.formats.files import MANIFEST, read_json
    from wikilm.loading import WORKSPACE, load
    from wikilm.model.origin import read_origin

    root = find_project()
    model = load(source or WORKSPACE)
    if source or not root or not (root / MODEL / MANIFEST).exists():
        return Opened(model, f"the model {source or MODEL}", [])
    name, warning = f"the model {read_origin(root / MODEL).key}", warn_if_moved_on(root)
    ingest = root / metrics_of("ingest")
    if not warning and ingest.exists() and (corpus := read_json(ingest).get("source")):
        name += f", trained on {corpus}"
    if sys.stderr.isatty():
        say(f"({name}; `wikilm summary` names its run)")
    return Opened(model, name, [warning] if warning else [])


def open_models(sources: Sequence[str]) -> dict[str, "LanguageModel"]:
    """The models by the names that the user gave them."""
    return {source or str(MODEL): open_model(source).model for source in sources or [""]}


def warn_if_moved_on(root: Path) -> str | None:
    from wikilm.pipeline.freshness import in_brief, workspace_changes

    with suppress(WikilmError):  # a broken params.yaml does not stop a model from being used
        if changes := workspace_changes(root, "train", thorough=False):
            warning = f"the workspace has moved on since this model ({in_brief(changes)}); run `dvc repro`"
            say(f"warning: {warning}")
            return warning
    return None
