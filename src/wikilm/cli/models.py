"""Commands that use a trained model."""

import io
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wikilm.cli.options import WritesPages, html_option, json_option, write_page
from wikilm.errors import WikilmError, printable
from wikilm.inference.params import HOTTEST, LARGEST_SEED, MOST_WORDS
from wikilm.pipeline.paths import MODEL, find_project, metrics_of
from wikilm.progress import say

if TYPE_CHECKING:
    from wikilm.inference.language_model import LanguageModel

MOST_SHADED = 200_000  # characters; a browser labours over more

model_option = click.option(
    "--model",
    "source",
    metavar="FOLDER|URI",
    help="A model folder, runs:/ID or models:/NAME/VERSION.  [default: the project's model]",
)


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
    model, *_ = _open(source)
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

    model, *_ = _open(source)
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


@click.command(cls=WritesPages)
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--encoding", default="auto", help="The file's encoding, such as cp1251.")
@model_option
@json_option
@html_option
def score(file: Path, encoding: str, source: str | None, as_json: bool, html: Path | None) -> None:
    """Give the perplexity of the text in FILE (- reads standard input).

    With --html, show each word shaded by its loss, what the model expected there, and what it copied.

    \b
    Example:
      wikilm score README.md
      wikilm score README.md --html readme.html
    """
    from dataclasses import asdict

    text = _read(file, encoding)
    if not text.strip():
        raise WikilmError(f"{file} holds no text to score; give a file with at least one word")
    if html and len(text) > MOST_SHADED:
        raise WikilmError(
            f"{file} has {len(text):,} characters, and --html shows {MOST_SHADED:,} at most; give a part"
        )
    if html and str(html) != "-" and html.exists() and file.exists() and html.samefile(file):
        raise WikilmError(f"--html names {file} itself; name another file for the page")
    model, name, changes = _open(source)
    result = model.score(text)
    line = f"perplexity {result.perplexity:,.2f} over {result.tokens:,} tokens, {result.oov_rate:.1%} unknown"
    if html:
        from wikilm.evaluation.report import render
        from wikilm.inference.shading import shade

        passage = shade(model, "standard input" if str(file) == "-" else file.name, text)
        write_page(
            html, render("score.html", passage=passage, about=f"Read by {name}: {line}.", warnings=changes)
        )
    if str(html) != "-":
        click.echo(json.dumps(asdict(result)) if as_json else line)


def _read(file: Path, encoding: str) -> str:
    from wikilm.corpus.params import check_encoding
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


def _open(source: str | None) -> tuple["LanguageModel", str, list[str]]:
    """The model, its name, and the warning if it is the project's and the project has moved on."""
    from wikilm.formats.files import read_json
    from wikilm.loading import load
    from wikilm.model.origin import read_origin

    root = find_project()
    model = load(source or (root or Path()) / MODEL)
    if source or not root:
        return model, f"the model {source or MODEL}", []
    name, warning = f"the model {read_origin(root / MODEL).key}", warn_if_moved_on(root)
    ingest = root / metrics_of("ingest")
    if not warning and ingest.exists() and (corpus := read_json(ingest).get("source")):
        name += f", trained on {corpus}"
    if sys.stderr.isatty():
        say(f"({name}; `wikilm summary` names its run)")
    return model, name, [warning] if warning else []


def warn_if_moved_on(root: Path) -> str | None:
    from wikilm.pipeline.freshness import in_brief, workspace_changes

    with suppress(WikilmError):  # a broken params.yaml does not stop a model from being used
        if changes := workspace_changes(root, "train", thorough=False):
            warning = f"the workspace has moved on since this model ({in_brief(changes)}); run `dvc repro`"
            say(f"warning: {warning}")
            return warning
    return None


def _mention(unknown: list[str]) -> None:
    if unknown:
        say(f"(words that the model does not know: {' '.join(unknown)})")
