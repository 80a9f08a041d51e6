"""The command that fits a run to the time that the user has."""

import math
from contextlib import chdir

import click

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import project

MOST_MINUTES = 10**6


@click.command()
@click.option("--minutes", type=float, required=True, metavar="N", help="How long you can wait.")
@click.option("--keep-tokens", is_flag=True, help="Leave the tokens and the vocabulary as they are.")
def plan(minutes: float, keep_tokens: bool) -> None:
    """Write the params that give the best model in N minutes on this machine.

    It runs the corpus stages if they are not done, and times training for some seconds. The rest of
    `dvc repro` then takes about N minutes, provided that the machine is as busy as it is now.

    \b
    Example:
      wikilm plan --minutes 10
      dvc repro
    """
    if not 0 < minutes <= MOST_MINUTES:
        raise WikilmError(f"--minutes is {minutes:g}; give a number above 0 and at most {MOST_MINUTES:,}")
    from wikilm.pipeline import plan as planning

    with chdir(project()):
        made = planning.plan(60 * minutes, keep_tokens)
    for line in made.changes:
        click.echo(line)
    if made.saturated:
        click.echo("More time would not help: the model reads this corpus as often as does it good.")
    click.echo(f"Next: `dvc repro`, which should take about {math.ceil(made.seconds / 6) / 10:g} minutes.")
