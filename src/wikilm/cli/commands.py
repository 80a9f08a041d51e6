"""The commands, gathered. Each imports what it needs when it runs, so that help is instant."""

import io
import sys
from typing import Any

import click
from click.shell_completion import get_completion_class

from wikilm.cli import (
    comparing,
    corpus,
    export,
    finetuning,
    generation,
    planning,
    projects,
    runs,
    scoring,
    training,
)
from wikilm.errors import exit_on_error


class Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, context: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # not every terminal can show every script
        with exit_on_error():
            return super().invoke(context)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="wikilm", message="wikilm %(version)s")
def wikilm() -> None:
    """From a Wikipedia dump to a trained language model.

    `dvc repro` runs the pipeline; these commands come before and after it.

    \b
    Example:
      wikilm init my-model
      cd my-model
      dvc repro
      wikilm generate "The river"
    """


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that lets Tab complete these commands.

    \b
    Example:
      eval "$(wikilm completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(wikilm, {}, "wikilm", "_WIKILM_COMPLETE").source())


for command in (
    *(
        projects.init,
        projects.upgrade,
        projects.check,
        projects.fetch,
        projects.source,
        projects.recipe,
        planning.plan,
    ),
    *(corpus.corpus, export.export),
    *(finetuning.start_from, finetuning.tokenizer),
    *(runs.summary, comparing.compare, comparing.promote),
    *(generation.generate, generation.chat),
    *(scoring.score, scoring.surprisal, scoring.pairs),
    *(training.finish, runs.ui, runs.sync, runs.profile, completion),
):
    wikilm.add_command(command)
