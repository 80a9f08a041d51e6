"""The commands that say which model is better, and promote it."""

import json
import os
from pathlib import Path

import click

from wikilm.cli.options import WritesPages, html_option, json_option, write_page
from wikilm.errors import WikilmError, printable
from wikilm.pipeline.paths import project

STAYED = 3  # the exit status of `promote` if the alias did not move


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

    A NAME is `workspace`, a DVC experiment, a commit, an MLflow run (its name, or runs:/ID),
    models:/NAME/VERSION, models:/NAME@ALIAS or a model's folder. With none, the last commit is set
    against all that was tried since.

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
    names = tuple(map(_from_any_folder, names))
    os.chdir(root := project())
    with Finder(root) as finder:
        rows = judge(list(map(finder.named, names))) if names else ranked(judge(finder.recent(everything)))
    if not rows:
        raise WikilmError("there is nothing to compare yet; run `dvc repro`, or `dvc exp run`")
    if page:
        write_page(page, views.as_html(rows))
    if as_json:
        click.echo(json.dumps([asdict(row) for row in rows], indent=2, default=str))
    elif str(page) != "-":
        click.echo(views.as_markdown(rows) if markdown else views.as_text(rows))


@click.command()
@click.argument("model", default="workspace")
@click.option("--name", required=True, help="The registered model in MLflow.")
@click.option("--force", is_flag=True, help="Move the alias whatever the comparison says, as to go back.")
@json_option
def promote(model: str, name: str, force: bool, as_json: bool) -> None:
    """Register MODEL, and make it the champion if it beats the one that is.

    MODEL is any name that `compare` takes. The exit status is 0 if the alias `champion` moved,
    and 3 if it stayed.

    \b
    Example:
      wikilm promote --name wiki
      wikilm promote models:/wiki/1 --name wiki --force
    """
    from wikilm.comparison import promotion, views

    model = _from_any_folder(model)
    os.chdir(root := project())
    outcome, rows = promotion.promote(root, model, name, force)
    if as_json:
        click.echo(json.dumps(vars(outcome), indent=2))
    else:
        if rows:
            click.echo(f"{views.as_text(rows)}\n")
        click.echo(printable(outcome.message))
    if not outcome.promoted:
        raise SystemExit(STAYED)


def _from_any_folder(name: str) -> str:
    """A name that still holds once the working directory is the project's root."""
    from wikilm.loading import is_model_folder

    if is_model_folder(name) and Path.cwd() != project():
        return str(Path(name).expanduser().resolve())
    return name
