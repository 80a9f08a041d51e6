"""The command that writes a project's results for other tools."""

from pathlib import Path

import click

from wikilm.cli.corpus import enter_project
from wikilm.errors import WikilmError, printable
from wikilm.pipeline.paths import ARTICLES, ENCODED, PARAMS, TOKENS, VOCAB


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "parquet", "text", "plain"]),
    default="jsonl",
    help="text has a <doc> line with the title before each article; plain has prose alone.",
)
@click.option("--force", is_flag=True, help="Replace files that are in DIR already.")
def export(folder: Path, form: str, force: bool) -> None:
    """Write the text of train, valid and test, after the filters, into DIR.

    \b
    Example:
      wikilm export ../my-corpus --format parquet
    """
    from wikilm.corpus import export as exporting
    from wikilm.pipeline.params import read_params

    paths, out = exporting.export_paths(folder, form), folder.absolute()
    if not force and (taken := [path for path in paths.values() if path.exists()]):
        raise WikilmError(f"{taken[0]} exists; choose another folder, or add --force to replace it")
    enter_project()
    params = read_params(PARAMS)
    texts = exporting.split_texts(ARTICLES, TOKENS, VOCAB, ENCODED, params["filter"], params["split"])
    for name, count in exporting.export(texts, ARTICLES, out, form).items():
        click.echo(printable(f"{paths[name]}: {count:,} article{'' if count == 1 else 's'}"))
