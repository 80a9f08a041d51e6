"""The command that says which run is better."""

import json
import os
from pathlib import Path

import click

from wikilm.cli.options import WritesPages, html_option, json_option, write_page
from wikilm.errors import WikilmError
from wikilm.pipeline.paths import project


@click.command(cls=WritesPages)
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="List what was tried at earlier commits too.")
@click.option("--markdown", is_flag=True, help="Print the table as Markdown.")
@json_option
@html_option
def compare(
    names: tuple[str, ...], everything: bool, markdown: bool, as_json: bool, html: Path | None
) -> None:
    """Set runs against the first on validation, and say which differences are more than noise.

    A NAME is a DVC experiment, a commit, an MLflow run (its name, or runs:/ID) or `workspace`.
    With none, the last commit is set against all that was tried since.

    \b
    Example:
      wikilm compare
      wikilm compare main wide deep --html compare.html
    """
    from dataclasses import asdict

    from wikilm.comparison import views
    from wikilm.comparison.candidates import Finder
    from wikilm.comparison.verdicts import judge, ranked

    page = html if html is None or str(html) == "-" else html.absolute()
    os.chdir(root := project())
    finder = Finder(root)
    rows = judge(list(map(finder.named, names))) if names else ranked(judge(finder.recent(everything)))
    if not rows:
        raise WikilmError("there is nothing to compare yet; run `dvc repro`, or `dvc exp run`")
    if page:
        write_page(page, views.as_html(rows))
    if as_json:
        click.echo(json.dumps([asdict(row) for row in rows], indent=2, default=str))
    elif str(page) != "-":
        click.echo(views.as_markdown(rows) if markdown else views.as_text(rows))
