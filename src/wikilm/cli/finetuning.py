"""Commands that pin something ready-made into the project: a model to fine-tune, or a tokenizer."""

from typing import TYPE_CHECKING

import click

from wikilm.pipeline.paths import project
from wikilm.progress import printable

if TYPE_CHECKING:
    from wikilm.pipeline.inputs import Pinned


@click.command("start-from")
@click.argument("model", required=False)
@click.option("--off", is_flag=True, help="Take the pin out, and train from scratch again.")
def start_from(model: str | None, off: bool) -> None:
    """Pin MODEL, so that `dvc repro` fine-tunes it.

    MODEL is a folder, an experiment, a commit, a run, or models:/NAME@champion. The text may be
    the same or new. Params that contradict the model's shape or token rules are set, and listed.

    \b
    Example:
      wikilm start-from model
      wikilm start-from --off
    """
    from wikilm.pipeline.inputs import pin_parent, unpin_parent

    _require_one(model, off, "MODEL")
    root = project()
    if model:
        from wikilm.loading import model_folder

        with model_folder(model) as folder:
            _announce(pin_parent(root, folder))
    elif unpin_parent(root):
        click.echo("The model is unpinned, so `dvc repro` trains from scratch. The params stay as they are.")
    else:
        click.echo("No model is pinned.")


@click.command()
@click.argument("source", metavar="[FILE_OR_NAME]", required=False)
@click.option("--off", is_flag=True, help="Take the pin out, and learn the tokens from the text again.")
def tokenizer(source: str | None, off: bool) -> None:
    """Pin a ready tokenizer.json, so that the shards hold its ids.

    Give the file, or a model's name on the Hugging Face hub.

    \b
    Example:
      wikilm tokenizer openai-community/gpt2
      wikilm tokenizer --off
    """
    from wikilm.pipeline.inputs import pin_tokenizer, unpin_tokenizer

    _require_one(source, off, "FILE_OR_NAME")
    root = project()
    if source:
        from wikilm.pipeline.inputs import find_tokenizer

        _announce(pin_tokenizer(root, find_tokenizer(source), source))
    elif unpin_tokenizer(root):
        click.echo(
            "The tokenizer is unpinned, so `dvc repro` learns subwords from the text. "
            "For whole words, set tokenize.mode to words."
        )
    else:
        click.echo("No tokenizer is pinned.")


def _require_one(given: str | None, off: bool, name: str) -> None:
    if bool(given) == off:
        raise click.UsageError(f"give either {name} or --off")


def _announce(pinned: "Pinned") -> None:
    for line in (*pinned.changes, f"Pinned {pinned.description}. Next: `dvc repro`."):
        click.echo(printable(line))
