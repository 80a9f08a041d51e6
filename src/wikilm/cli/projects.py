"""Commands that set a project up: its files, its data and its params."""

import sys
from pathlib import Path

import click

from wikilm.pipeline.paths import PARAMS, RAW, STATE, project
from wikilm.progress import printable, say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a new project in DIR, with its params, its stages and a sample corpus.

    \b
    Example:
      wikilm init my-model
    """
    from wikilm.pipeline.init import create_project

    create_project(folder)
    click.echo(f"Made a project in {printable(str(folder))}. Next: cd into it and run `dvc repro`.")


@click.command()
@click.option(
    "--set-aside", is_flag=True, help="Move files that you have edited to before-upgrade/, and go ahead."
)
def upgrade(set_aside: bool) -> None:
    """Move this project to the installed version of wikilm.

    It keeps your params, data, model and runs, and says which stages will rerun.

    \b
    Example:
      wikilm upgrade
    """
    from wikilm.pipeline.upgrade import upgrade_project

    for line in upgrade_project(project(), set_aside):
        click.echo(printable(line))


@click.command()
@click.option("--mend", is_flag=True, help="Delete the half-written files that a killed DVC has left.")
def check(mend: bool) -> None:
    """Look for mistakes in params.yaml and the set-up, before a long run does.

    \b
    Example:
      wikilm check
    """
    from wikilm.pipeline.checks import find_mistakes
    from wikilm.tracking.store import existing_store

    found = find_mistakes(project(), mend)
    with found.noting():
        existing_store()
    for kind, messages in (("warning", found.warnings), ("error", found.errors)):
        for message in messages:
            say(f"{kind}: {message}")
    if found.errors:
        sys.exit(1)
    if found.warnings:
        click.echo("Mind the warnings; the rest is in order, and `dvc repro` can run.")
    else:
        click.echo("params.yaml and the set-up are in order.")


@click.command()
@click.argument("name")
@click.option("--date", metavar="YYYYMMDD", help="The dump of this date.  [default: the newest finished one]")
@click.option("--parts", type=click.IntRange(1), metavar="N", help="Only the first N parts of a large wiki.")
@click.option("--mirror", metavar="URL", help="Download from this server.")
def fetch(name: str, date: str | None, parts: int | None, mirror: str | None) -> None:
    """Download a wiki's dump, or wikitext-2, and make it the source.

    The files go into data/raw, under DVC. A download that was cut off resumes where it stopped.

    \b
    Example:
      wikilm fetch simplewiki
      wikilm fetch enwiki --parts 2
    """
    from wikilm import fetch as downloads
    from wikilm.pipeline.git import require_git
    from wikilm.pipeline.inputs import track, use_source
    from wikilm.pipeline.params import read_params

    root = project()
    require_git(root)  # DVC and params.yaml are needed only at the end, but that may be hours away
    read_params(root / PARAMS)
    folder = downloads.fetch(name, root / RAW, root / STATE / "downloads", date, parts, mirror)
    track(root, folder)
    click.echo(f"ingest.source is now {use_source(root, folder)}. Next: `dvc repro`.")
    if folder.name == "wikitext-2":
        say("This text is already tokenized: run `wikilm recipe wikitext2-quick` first.")


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
def source(path: Path) -> None:
    """Make PATH, a dump or a folder of text, the source in params.yaml.

    \b
    Example:
      wikilm source examples/sample-wiki.xml
    """
    from wikilm.pipeline.inputs import use_source

    if not path.exists() and path.parts[:1] == ("~",):  # a shell leaves it so in `make run SOURCE=~/wiki`
        path = path.expanduser()
    click.echo(f"ingest.source is now {printable(use_source(project(), path))}. Next: `dvc repro`.")


@click.command()
@click.argument("name", required=False)
def recipe(name: str | None) -> None:
    """Write a recipe's values into params.yaml, or list the recipes.

    A recipe sets every param but ingest.source.

    \b
    Example:
      wikilm recipe wikitext2-quick
    """
    from wikilm.pipeline.recipes import apply_recipe, describe_recipes

    if name is None:
        for known, description in describe_recipes(project()).items():
            click.echo(printable(f"{known:<16} {description}"))
    else:
        apply_recipe(project(), name)
        click.echo(f"params.yaml now holds the recipe {name}. Next: `dvc repro`.")
