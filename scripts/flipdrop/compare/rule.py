"""The decision rule: from logarithms of new time over old time to a verdict.

Nothing here reads a clock, so the tests try it on simulated samples.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flipdrop.compare.estimates import LEAST_VALUES, Estimate, trimmed_mean
from flipdrop.records.comparisons import Verdict

# The most chance, in a whole comparison, that anything within the threshold is called slower.
RISK = 0.01
CONFIDENCE = 1 - 2 * RISK

# A verdict is tried only after these numbers of rounds, since every look is one more
# chance for noise to pass. Running out of time brings the next look forward.
LOOKS = (6, 10, 15, 22, 33, 50, 80, 130, 200, 400)
# What a benchmark that looks slower may have, even past the time given.
OVERTIME_ROUNDS = LOOKS[3]


class Judgement(NamedTuple):
    verdict: Verdict
    ratio: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Rule:
    threshold: float  # in percent
    benchmarks: int
    looks: int = len(LOOKS)

    def judge(self, estimate: Estimate) -> Judgement:
        limit = math.log1p(self.threshold / 100)
        # Any benchmark could raise a false alarm, so they share that risk. A slowdown is
        # missed only if its own benchmark is wrongly cleared, so that risk is not shared.
        low, high = estimate.interval(RISK / self.looks)
        if -limit <= low and high <= limit:
            verdict = Verdict.UNCHANGED
        else:
            low, high = estimate.interval(RISK / self.looks / self.benchmarks)
            verdict = Verdict.INCONCLUSIVE
            if low > limit or high < -limit:
                verdict = Verdict.SLOWER if low > limit else Verdict.FASTER
        return Judgement(verdict, *map(_ratio, (estimate.centre, low, high)))

    def judge_rounds(self, rounds: Sequence[float]) -> Judgement:
        if len(rounds) < LEAST_VALUES:
            return Judgement(Verdict.INCONCLUSIVE, _ratio(statistics.median(rounds)))
        return self.judge(trimmed_mean(rounds))

    def settles(self, rounds: Sequence[float]) -> bool:
        """Whether sampling may stop."""
        if len(rounds) not in LOOKS:
            return False
        is_clear = self.judge_rounds(rounds).verdict is not Verdict.INCONCLUSIVE
        return is_clear or len(rounds) == LOOKS[-1]

    def needs_more(self, rounds: Sequence[float]) -> bool:
        """Whether sampling must go on though time is up, lest haste pass a slowdown."""
        if len(rounds) < LOOKS[0]:
            return True
        looks_slower = trimmed_mean(rounds).centre > math.log1p(self.threshold / 100)
        return looks_slower and len(rounds) < OVERTIME_ROUNDS


def _ratio(logarithm: float) -> float:
    """An interval from very few values can reach past any number that a file may hold."""
    return math.exp(max(-20, min(20, logarithm)))
