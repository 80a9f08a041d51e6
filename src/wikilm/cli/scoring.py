"""Commands that score text with a trained model."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from wikilm.cli.models import model_option, models_option, open_model, open_models
from wikilm.cli.options import WritesPages, html_option, json_option, write_page
from wikilm.errors import WikilmError, printable
from wikilm.progress import say

MAX_SHADED = 200_000  # characters; a browser is slow with more
FILE = click.Path(dir_okay=False, path_type=Path)
FORMATS = ".csv, .tsv, .jsonl or .parquet"

encoding_option = click.option("--encoding", default="auto", help="The file's encoding, such as cp1251.")
column_option = click.option("--column", metavar="NAME", help="The column of a table that holds the text.")


@click.command(cls=WritesPages)
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--article", is_flag=True, help="Read the file as one article, as the evaluate stage does.")
@column_option
@encoding_option
@model_option
@json_option
@html_option
def score(
    file: Path,
    article: bool,
    column: str | None,
    encoding: str,
    source: str | None,
    as_json: bool,
    html: Path | None,
) -> None:
    """Give the perplexity and bits per byte of the text in FILE (- reads standard input).

    Each line is read alone, unless you add --article. With --html, show each token shaded by its loss,
    what the model expected there, and what it copied.

    \b
    Example:
      wikilm score sentences.txt
      wikilm score essay.txt --article --html essay.html
    """
    text = _read(file, column, encoding, article)
    if not text.strip():
        raise WikilmError(f"{file} holds no text to score; give a file with at least one word")
    if html and len(text) > MAX_SHADED:
        raise WikilmError(
            f"{file} has {len(text):,} characters, and --html shows {MAX_SHADED:,} at most; give a part"
        )
    if html and str(html) != "-" and html.exists() and file.exists() and html.samefile(file):
        raise WikilmError(f"--html names {file} itself; name another file for the page")
    model, name, warnings = open_model(source)
    result = model.score(text, article)
    line = (
        f"perplexity {result.perplexity:,.2f} over {result.tokens:,} tokens, {result.oov_rate:.1%} unknown, "
        f"{result.bits_per_byte:.3f} bits per byte"
    )
    if not article and "\n" in text.strip():
        say("(each line was read alone; --article reads the file as one text)")
    if html:
        from wikilm.evaluation.report import render
        from wikilm.inference.shading import shade

        passage = shade(model, "standard input" if str(file) == "-" else file.name, text, article)
        write_page(
            html, render("score.html", passage=passage, about=f"Read by {name}: {line}.", warnings=warnings)
        )
    if str(html) != "-":
        click.echo(json.dumps(asdict(result)) if as_json else line)


def _read(file: Path, column: str | None, encoding: str, article: bool) -> str:
    from wikilm.corpus.sources.decoding import read_lines
    from wikilm.inference.tables import Table

    if column or (file.is_file() and not article):
        return "\n".join(entry.texts[0] for entry in Table(file, [column], encoding=encoding).entries())
    return "\n".join(read_lines(file, encoding))


@click.command()
@click.argument("file", type=FILE)
@column_option
@click.option("--passage", metavar="NAME", help="Read rows with the same value in this column as one text.")
@click.option("--out", type=FILE, required=True, help=f"The table to write: {FORMATS}.")
@encoding_option
@models_option
def surprisal(
    file: Path, column: str | None, passage: str | None, out: Path, encoding: str, sources: tuple[str, ...]
) -> None:
    """Write the surprisal and entropy of each word in FILE, in bits.

    FILE is a table, or a text file with one item a line. The result has FILE's own columns, and a row for
    each word and model.

    \b
    Example:
      wikilm surprisal stimuli.csv --column sentence --out words.csv
    """
    from wikilm.inference.tables import Table, check_output

    check_output(out, [file])
    table = Table(file, [column], passage, encoding)
    from wikilm.inference.stimuli import write_surprisals

    write_surprisals(open_models(sources), table, out)
    click.echo(printable(f"{out}: {table.words:,} words from {table.length:,} rows"))


@click.command()
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option("--good", metavar="NAME", required=True, help="The column of acceptable sentences.")
@click.option("--bad", metavar="NAME", required=True, help="The column of unacceptable sentences.")
@click.option("--group", metavar="NAME", help="The column that groups the pairs.  [default: their file]")
@click.option("--out", type=FILE, help=f"Also write each pair's scores: {FORMATS}.")
@encoding_option
@models_option
@json_option
def pairs(
    files: tuple[Path, ...],
    good: str,
    bad: str,
    group: str | None,
    out: Path | None,
    encoding: str,
    sources: tuple[str, ...],
    as_json: bool,
) -> None:
    """Give the share of minimal pairs in which the good sentence is the likelier one.

    \b
    Example:
      wikilm pairs blimp/*.jsonl --good sentence_good --bad sentence_bad --group UID
    """
    from wikilm.inference.tables import Table, check_output

    if out:
        check_output(out, files)
    if good == bad:
        raise click.UsageError(f"--good and --bad both name {good!r}; name two columns")
    tables = [Table(file, [good, bad], group, encoding) for file in dict.fromkeys(files)]
    from wikilm.inference.stimuli import score_pairs

    result = score_pairs(open_models(sources), tables, bool(group), out)
    if result["skipped"]:
        say(f"warning: rows that lack a sentence were left out: {result['skipped']:,}")
    click.echo(json.dumps(result, indent=2) if as_json else printable("\n".join(_pair_lines(result))))


def _pair_lines(result: dict[str, Any]) -> Iterator[str]:
    def interval(row: dict[str, Any], name: str) -> str:
        return f"{row[f'{name}_low']:.1%} to {row[f'{name}_high']:.1%}"

    over_seeds = "seeds_low" in result
    lines = [
        ["", "accuracy", "95% over pairs", *["95% over seeds"] * over_seeds, "pairs", "ties", "with unknown"]
    ]
    groups = result["groups"] if len(result["groups"]) > 1 else {}
    for name, row in [*groups.items(), ("all", result)]:
        intervals = [interval(row, each) for each in ["accuracy", *["seeds"] * over_seeds]]
        counts = [f"{row[each]:,}" for each in ("pairs", "ties", "unknown")]
        lines.append([name or "(none)", f"{row['accuracy']:.1%}", *intervals, *counts])
    first, *widths = (max(map(len, cells)) for cells in zip(*lines, strict=True))
    for name, *cells in lines:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
    if over_seeds:
        yield from ["", *(f"{accuracy:.1%}  {name}" for name, accuracy in result["models"].items())]
