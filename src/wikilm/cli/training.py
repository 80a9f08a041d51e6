"""The command that ends a stopped training run soon."""

from contextlib import chdir

import click

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import ENCODED, PARAMS, STATE, VOCAB, home, project


@click.command()
def finish() -> None:
    """After Ctrl-C, set params with which `dvc repro` ends the training soon.

    The run resumes from its checkpoint, and lets the learning rate fall to zero over a tenth as many
    steps as it has taken. A fresh run of the new params gives the same model.

    \b
    Example:
      wikilm finish
      dvc repro
    """
    from dataclasses import replace

    from wikilm.pipeline.params import read_params, set_params
    from wikilm.pipeline.pins import pinned_parent
    from wikilm.pipeline.stage import Code
    from wikilm.training.job import Job

    with chdir(project()):
        blocks = read_params(PARAMS)
        params, scratch, reserve = blocks["train"], home() / STATE / "finish", blocks["count"].order > 0
        job = Job(params, ENCODED, VOCAB, scratch, pinned_parent(), Code("train").key, reserve)
        if not (step := job.last_stopped_step()):
            raise WikilmError(
                "no stopped run has a checkpoint for today's params, data and code; "
                "start one with `dvc repro`, or choose its length with `wikilm plan --minutes N`"
            )
        before, after = (
            job.schedule.steps,
            replace(job.schedule, params=replace(params, finish_from=step)).steps,
        )
        if after < before:
            set_params(PARAMS, {"train.finish_from": step})
            click.echo(f"Set train.finish_from to {step:,}; null runs all {job.schedule.planned:,} steps.")
        click.echo(f"`dvc repro` resumes at step {step:,}, and ends at step {min(after, before):,}.")
