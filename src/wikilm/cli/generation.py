"""Commands that write text with a trained model."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from wikilm.cli.models import model_option, open_model
from wikilm.cli.options import json_option
from wikilm.errors import WikilmError, printable
from wikilm.inference.params import HOTTEST, LARGEST_SEED, MOST_WORDS, TEMPERATURE, TOP_P
from wikilm.pipeline.paths import ARTICLES, STATE, project
from wikilm.progress import say

if TYPE_CHECKING:
    from wikilm.corpus.lookup import Titles


def sampling_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--words", type=click.IntRange(0, MOST_WORDS), default=50, help="Tokens to write."),
        click.option(
            "--temperature",
            type=click.FloatRange(0, HOTTEST),
            default=TEMPERATURE,
            help="Lower is tamer; 0 is greedy.",
        ),
        click.option("--top-k", type=click.IntRange(1, 10**9), help="Draw among this many likeliest words."),
        click.option(
            "--top-p",
            type=click.FloatRange(0, 1, min_open=True),
            default=TOP_P,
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

    It continues what you type and remembers the text so far. An empty line lets it write more. If you name
    an article of the project's corpus, its opening is quoted first. Leave with `exit`, Ctrl-D or Ctrl-C.

    \b
    Example:
      wikilm chat --words 20
    """
    from wikilm.inference.generation import Sampling

    with suppress(ImportError):  # Windows lacks it, and its console edits lines itself
        import readline  # noqa: F401  # gives input() editing and history

    model, titles = open_model(source).model, _titles()
    writer, so_far = model.writer(Sampling(**sampling)), ""
    say(f"Type the start of a sentence{', or name an article' if titles else ''}. `exit` leaves.")
    try:
        for line in _typed_lines():
            if quotation := titles and titles.named_in(line):
                click.echo(printable(f'From the article "{quotation.title}":\n  "{quotation.opening}"'))
                click.echo("The model continues:\n  ", nl=False)
                writer.start_article()
                line, so_far = quotation.opening, ""
            else:
                _mention(model.unknown_words(line))
            writer.read(f" {line}" if line and so_far[-1:].strip() else line)  # to subwords, a space is text
            so_far, started = line or so_far, False
            for piece in writer.write(words):
                click.echo(printable(piece if started else piece.lstrip()), nl=False)
                so_far, started = piece or so_far, started or bool(piece.strip())
            click.echo()
    except (EOFError, KeyboardInterrupt):
        say("")


def _typed_lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")
    while (line := input("> " if sys.stdin.isatty() else "").strip()).lower() != "exit":
        if re.search("[\ud800-\udfff]", line):
            say(f"That line is not valid {sys.stdin.encoding}; check the terminal's encoding.")
        else:
            yield line


def _titles() -> "Titles | None":
    """Those of the project's articles, if they are here."""
    from wikilm.corpus.lookup import Titles

    with suppress(WikilmError):
        return Titles(project() / ARTICLES, project() / STATE / "titles")
    return None


def _mention(unknown: list[str]) -> None:
    if unknown:
        say(f"(words that the model does not know: {' '.join(unknown)})")
