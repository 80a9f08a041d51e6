"""Opening the model that a command's `--model` names."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import MODEL, find_project, metrics_of
from wikilm.progress import say

if TYPE_CHECKING:
    from wikilm.inference.language_model import LanguageModel

model_option = click.option(
    "--model",
    "source",
    metavar="FOLDER|URI",
    help="A model folder, runs:/ID or models:/NAME/VERSION.  [default: the project's model]",
)


class Opened(NamedTuple):
    model: "LanguageModel"
    description: str
    warnings: list[str]


def open_model(source: str | None) -> Opened:
    """Load a model. Without a source it is the project's, with a warning if that is out of date."""
    from wikilm.formats.files import read_json
    from wikilm.loading import load
    from wikilm.model.origin import read_origin

    root = find_project()
    model = load(source or (root or Path()) / MODEL)
    if source or not root:
        return Opened(model, f"the model {source or MODEL}", [])
    name, warning = f"the model {read_origin(root / MODEL).key}", warn_if_moved_on(root)
    ingest = root / metrics_of("ingest")
    if not warning and ingest.exists() and (corpus := read_json(ingest).get("source")):
        name += f", trained on {corpus}"
    if sys.stderr.isatty():
        say(f"({name}; `wikilm summary` names its run)")
    return Opened(model, name, [warning] if warning else [])


def warn_if_moved_on(root: Path) -> str | None:
    from wikilm.pipeline.freshness import in_brief, workspace_changes

    with suppress(WikilmError):  # a broken params.yaml does not stop a model from being used
        if changes := workspace_changes(root, "train", thorough=False):
            warning = f"the workspace has moved on since this model ({in_brief(changes)}); run `dvc repro`"
            say(f"warning: {warning}")
            return warning
    return None
