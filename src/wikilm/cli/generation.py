"""Commands that write text with a trained model."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from wikilm.cli.models import model_option, open_model
from wikilm.cli.options import json_option
from wikilm.errors import printable
from wikilm.inference.params import HOTTEST, LARGEST_SEED, MOST_WORDS
from wikilm.progress import say


def sampling_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--words", type=click.IntRange(0, MOST_WORDS), default=50, help="Tokens to write."),
        click.option(
            "--temperature",
            type=click.FloatRange(0, HOTTEST),
            default=1.0,
            help="Lower is tamer; 0 is greedy.",
        ),
        click.option("--top-k", type=click.IntRange(1, 10**9), help="Draw among this many likeliest words."),
        click.option(
            "--top-p",
            type=click.FloatRange(0, 1, min_open=True),
            help="Draw among the likeliest words that hold this share of the probability.",
        ),
        click.option(
            "--seed", type=click.IntRange(0, LARGEST_SEED), default=0, help="Another seed gives another text."
        ),
        click.option("--allow-unknown", is_flag=True, help="Let the model write <unk>."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("prompt", default="")
@sampling_options
@model_option
@json_option
def generate(prompt: str, source: str | None, as_json: bool, **sampling: Any) -> None:
    """Continue PROMPT, or start an article without one.

    \b
    Example:
      wikilm generate "The river" --words 30 --temperature 0.8 --seed 1
    """
    model = open_model(source).model
    text, unknown = model.generate(prompt, **sampling), model.unknown_words(prompt)
    if as_json:
        click.echo(json.dumps({"prompt": prompt, "text": text, "unknown_words": unknown}))
    else:
        _mention(unknown)
        click.echo(printable(text))


@click.command()
@sampling_options
@model_option
def chat(source: str | None, words: int, **sampling: Any) -> None:
    """Write a text in turns with the model.

    It continues what you type and remembers the text so far. An empty line lets it go on.
    Leave with `exit`, Ctrl-D or Ctrl-C.

    \b
    Example:
      wikilm chat --words 20
    """
    from wikilm.inference.generation import Sampling

    with suppress(ImportError):  # Windows lacks it, and its console edits lines itself
        import readline  # noqa: F401  # gives input() editing and history

    model = open_model(source).model
    writer = model.writer(Sampling(**sampling))
    say("Type the start of a sentence and the model goes on. `exit` leaves.")
    prompt, so_far = "> " if sys.stdin.isatty() else "", ""
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input(prompt).strip()).lower() != "exit":
            _mention(model.unknown_words(line))
            writer.read(f" {line}" if line and so_far[-1:].strip() else line)  # to subwords, a space is text
            so_far = line or so_far
            for number, piece in enumerate(writer.write(words)):
                click.echo(printable(piece if number else piece.lstrip(" ")), nl=False)
                so_far = piece or so_far
            click.echo()
        return
    say("")


def _mention(unknown: list[str]) -> None:
    if unknown:
        say(f"(words that the model does not know: {' '.join(unknown)})")
