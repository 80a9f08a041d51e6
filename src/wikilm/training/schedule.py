"""All that depends on the length of a run: the learning rate, the wide copy window and the validations.

Runs of different lengths take the same steps until the first of them cools down, and so share checkpoints.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from wikilm.training.params import TrainParams

LONGEST_UNVALIDATED = 2000  # steps, unless train.eval_every says otherwise
FEWEST_VALIDATIONS = 3
WIDE_SHARE = 0.1  # of the steps, at the end
FINISH_SHARE = 0.1  # of the steps before train.finish_from


def epoch_steps(params: TrainParams, tokens: int) -> int:
    return -(-tokens // params.step_tokens)


@dataclass(frozen=True)
class Schedule:
    params: TrainParams
    tokens: int  # in the training text

    @cached_property
    def planned(self) -> int:
        """The steps that train.epochs and train.max_steps ask for."""
        epochs = self.params.epochs
        by_epochs = None if epochs is None else math.ceil(epochs * epoch_steps(self.params, self.tokens))
        return min(limit for limit in (by_epochs, self.params.max_steps) if limit is not None)

    @cached_property
    def steps(self) -> int:
        start = self.params.finish_from or self.planned
        return min(start + math.ceil(start * FINISH_SHARE), self.planned)

    @cached_property
    def follows_plan(self) -> int:
        """The steps before the quick cool-down of `wikilm finish`; all of them, if there is none."""
        return (
            self.params.finish_from if self.params.finish_from and self.steps < self.planned else self.steps
        )

    @cached_property
    def shared(self) -> int:
        """The first steps, which any longer run takes too."""
        last_share = max(self.params.cooldown, WIDE_SHARE)
        return min(int(self.planned * (1 - last_share)), self.follows_plan)

    @cached_property
    def widen_at(self) -> int:
        """The first step at which the copy head trains on its wider window."""
        return min(self.planned - int(self.planned * WIDE_SHARE), self.follows_plan)

    @cached_property
    def warmup(self) -> int:
        return max(min(self.params.warmup_steps, self.planned // 10), 1)

    def learning_rate(self, step: int) -> float:
        """Up in a line, level, and down in a line towards zero; `step` counts from 0."""
        if step > (start := self.follows_plan):
            return self.learning_rate(start) * (self.steps - step) / (self.steps - start)
        cooling = (1 - step / self.planned) / self.params.cooldown
        return self.params.lr * min((step + 1) / self.warmup, cooling, 1)

    def validates(self, step: int) -> bool:
        """Whether a validation follows this many steps."""
        return step % self._interval == 0 or step in self._late_validations

    def validations_after(self, step: int) -> int:
        late = sum(each > step and each % self._interval != 0 for each in self._late_validations)
        return self.steps // self._interval - step // self._interval + late

    def key(self, step: int) -> list[float]:
        """What of the length bears on the first `step` steps. Runs with equal keys are equal so far."""
        if step <= self.shared:
            return [self.warmup]
        finish = [self.follows_plan] if step > self.follows_plan else []
        return [self.warmup, self.planned, float(self.params.cooldown), *finish]

    @cached_property
    def _interval(self) -> int:
        return self.params.eval_every or min(epoch_steps(self.params, self.tokens), LONGEST_UNVALIDATED)

    @cached_property
    def _late_validations(self) -> set[int]:
        """The last step, and in a short run a few more. They lie after the steps that other runs share."""

        def spread(start: int, end: int) -> set[int]:
            short = not self.params.eval_every and end < FEWEST_VALIDATIONS * self._interval
            parts = range(FEWEST_VALIDATIONS if short else 1)
            return {end - (end - start) * part // FEWEST_VALIDATIONS for part in parts}

        planned = {step for step in spread(self.shared, self.planned) if step <= self.follows_plan}
        return planned | spread(self.follows_plan, self.steps)
