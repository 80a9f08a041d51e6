"""Commands that use a trained model."""

import io
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import MODEL, find_project
from wikilm.runtime.progress import say

if TYPE_CHECKING:
    from wikilm.model.language_model import LanguageModel

model_option = click.option(
    "--model",
    "source",
    metavar="FOLDER|URI",
    help="A model folder, runs:/ID or models:/NAME/VERSION.  [default: the project's model]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def sampling_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--words", type=click.IntRange(0), default=50, help="Tokens to write."),
        click.option(
            "--temperature", type=click.FloatRange(0), default=1.0, help="Lower is tamer; 0 is greedy."
        ),
        click.option("--top-k", type=click.IntRange(1), help="Draw among this many likeliest words."),
        click.option(
            "--top-p",
            type=click.FloatRange(0, 1, min_open=True),
            help="Draw among the likeliest words that hold this share of the probability.",
        ),
        click.option("--seed", type=click.IntRange(0), default=0, help="Another seed gives another text."),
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
    model = _load(source)
    text, unknown = model.generate(prompt, **sampling), model.unknown_words(prompt)
    if as_json:
        click.echo(json.dumps({"prompt": prompt, "text": text, "unknown_words": unknown}))
    else:
        _mention(unknown)
        click.echo(text)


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
    from wikilm.model.generation import Sampling

    with suppress(ImportError):  # Windows lacks it, and its console edits lines itself
        import readline  # noqa: F401  # gives input() editing and history

    model = _load(source)
    writer = model.writer(Sampling(**sampling))
    say("Type the start of a sentence and the model goes on. `exit` leaves.")
    prompt = "> " if sys.stdin.isatty() else ""
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input(prompt).strip()).lower() != "exit":
            _mention(model.unknown_words(line))
            writer.read(line)
            for number, piece in enumerate(writer.write(words)):
                click.echo(piece if number else piece.lstrip(" "), nl=False)
            click.echo()
        return
    say("")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--encoding", default="auto", help="The file's encoding, such as cp1251.")
@model_option
@json_option
def score(file: Path, encoding: str, source: str | None, as_json: bool) -> None:
    """Give the perplexity of the text in FILE (- reads standard input).

    \b
    Example:
      wikilm score README.md
    """
    from dataclasses import asdict

    text = _read(file, encoding)
    if not text.strip():
        raise WikilmError(f"{file} holds no text to score; give a file with at least one word")
    result = _load(source).score(text)
    line = f"perplexity {result.perplexity:,.2f} over {result.tokens:,} tokens, {result.oov_rate:.1%} unknown"
    click.echo(json.dumps(asdict(result)) if as_json else line)


def _read(file: Path, encoding: str) -> str:
    from wikilm.corpus.ingest.params import check_encoding
    from wikilm.corpus.sources.decoding import Content, split_lines
    from wikilm.corpus.sources.pages import Damaged

    check_encoding(encoding, "--encoding")
    name, data = (
        ("standard input", sys.stdin.buffer.read()) if str(file) == "-" else (file, file.read_bytes())
    )
    try:
        content = Content(io.BytesIO(data), encoding)
        if content.is_binary():
            raise WikilmError(f"{name} is not text; give a plain text file")
        return "".join(f"{line}\n" for line in split_lines(content.text()))
    except Damaged as damage:
        cure = damage.cure.replace("ingest.encoding", "--encoding")
        raise WikilmError(f"{name} {damage.cause}; {cure}") from damage


def _load(source: str | None) -> "LanguageModel":
    from wikilm.loading import load

    return load(source or (find_project() or Path()) / MODEL)


def _mention(unknown: list[str]) -> None:
    if unknown:
        say(f"(words that the model does not know: {' '.join(unknown)})")
