"""From a loop's timings to one verdict, its evidence, and the smallest experiment to try next."""

from dataclasses import dataclass

PHASES = "data wait", "transfer", "forward", "backward", "update"
FEWEST_STEPS = 10
NOTABLE_SHARE = 0.1  # fixing a smaller part of the step would hardly be felt

STORAGE, PREPARATION, PREFETCH, TRANSFER = "storage", "CPU preparation", "prefetch", "transfer"
MODEL_BOUND, UNSURE = "model bound", "not enough evidence"

_MODEL_EXPERIMENTS = {
    "products": (
        "set train.loss to sampled if it is full; else halve, one at a time, train.negatives, "
        "train.copy_train_window (if the model copies) and train.hidden"
    ),
    "update": "double train.batch, so that each update serves twice the tokens",
}


@dataclass(frozen=True)
class Timings:
    """Times are seconds a step."""

    steps: int
    windows: int  # that arrived during those steps
    phases: dict[str, float]
    read: float  # by the reader's thread, beside the phases
    prepare: float  # likewise

    def share(self, *phases: str) -> float:
        return sum(self.phases[phase] for phase in phases) / sum(self.phases.values())


@dataclass(frozen=True)
class Verdict:
    name: str
    evidence: str
    experiment: str

    def __str__(self) -> str:
        return f"Verdict: {self.name}\nEvidence: {self.evidence}\nTry next: {self.experiment}"


def judge(timings: Timings) -> Verdict:
    if timings.steps < FEWEST_STEPS or not timings.windows:
        return Verdict(
            UNSURE,
            f"only {timings.steps} step(s) and {timings.windows} read(s) of data were timed",
            f"profile at least {4 * FEWEST_STEPS} steps",
        )
    waiting, moving = timings.share("data wait"), timings.share("transfer")
    if waiting >= max(moving, NOTABLE_SHARE):
        return _judge_waiting(timings)
    if moving >= NOTABLE_SHARE:
        return Verdict(
            TRANSFER,
            f"copying tokens to the device takes {moving:.0%} of a step",
            "profile again with no other job on this GPU, and check its link with `nvidia-smi -q`",
        )
    products, update = timings.share("forward", "backward"), timings.share("update")
    return Verdict(
        MODEL_BOUND,
        f"forward and backward take {products:.0%} of a step, the update {update:.0%}, "
        f"and data {waiting + moving:.1%}",
        _MODEL_EXPERIMENTS["update" if update > products / 2 else "products"],
    )


def _judge_waiting(timings: Timings) -> Verdict:
    computing = sum(timings.phases.values()) - timings.phases["data wait"]
    evidence = (
        f"the step waits for data {timings.share('data wait'):.0%} of the time; "
        f"for each {computing * 1e3:.2f} ms of computing, reading takes {timings.read * 1e3:.2f} ms "
        f"and preparing {timings.prepare * 1e3:.2f} ms"
    )
    if timings.read + timings.prepare < computing:  # the reader is fast enough, but not early enough
        return Verdict(PREFETCH, evidence, "leave the reader a core: lower OMP_NUM_THREADS by one")
    if timings.read >= timings.prepare:
        return Verdict(STORAGE, evidence, "put the project's data/encoded on a local SSD and profile again")
    return Verdict(PREPARATION, evidence, "stop other work on this machine, or give the job one more core")
