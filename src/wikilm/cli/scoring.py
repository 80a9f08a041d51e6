"""Commands that score text with a trained model."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from wikilm.cli.models import model_option, open_model
from wikilm.cli.options import WritesPages, html_option, json_option, write_page
from wikilm.errors import WikilmError

MAX_SHADED = 200_000  # characters; a browser is slow with more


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
    text = _read(file, encoding)
    if not text.strip():
        raise WikilmError(f"{file} holds no text to score; give a file with at least one word")
    if html and len(text) > MAX_SHADED:
        raise WikilmError(
            f"{file} has {len(text):,} characters, and --html shows {MAX_SHADED:,} at most; give a part"
        )
    if html and str(html) != "-" and html.exists() and file.exists() and html.samefile(file):
        raise WikilmError(f"--html names {file} itself; name another file for the page")
    model, name, warnings = open_model(source)
    result = model.score(text)
    line = f"perplexity {result.perplexity:,.2f} over {result.tokens:,} tokens, {result.oov_rate:.1%} unknown"
    if html:
        from wikilm.evaluation.report import render
        from wikilm.inference.shading import shade

        passage = shade(model, "standard input" if str(file) == "-" else file.name, text)
        write_page(
            html, render("score.html", passage=passage, about=f"Read by {name}: {line}.", warnings=warnings)
        )
    if str(html) != "-":
        click.echo(json.dumps(asdict(result)) if as_json else line)


def _read(file: Path, encoding: str) -> str:
    from wikilm.corpus.sources.decoding import read_lines

    return "".join(f"{line}\n" for line in read_lines(file, encoding))
