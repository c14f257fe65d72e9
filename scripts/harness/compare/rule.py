"""The decision rule: from logarithms of new time over old time to a verdict.

Nothing here reads a clock, so the tests try it on simulated samples.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.candidate.layouts import LINE_BYTES
from harness.compare.estimates import LEAST_VALUES, Estimate, stratified_mean, trimmed_mean
from harness.records.comparisons import Verdict

# The most chance, in a whole comparison, that anything within the threshold is called slower.
RISK = 0.01
CONFIDENCE = 1 - 2 * RISK

# A verdict is tried only after these numbers of rounds, since every look is one more
# chance for noise to pass. Running out of time brings the next look forward.
LOOKS = (6, 10, 16, 24, 32, 48, 64, 128, 256, 512)
# What a benchmark that looks slower may have, even past the time given.
OVERTIME_ROUNDS = LOOKS[3]
# Likewise for any that is unclear while layouts vary: enough to tell that code has only moved.
LAYOUT_ROUNDS = 2 * LINE_BYTES
LEAST_GROUPS = 6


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
    varies_layout: bool = False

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
        if not self.varies_layout or len(rounds) < 2 * LEAST_GROUPS:
            return self.judge(trimmed_mean(rounds))
        # Code that has moved is lucky in some layouts and unlucky in others. That mostly cancels
        # in a group of evenly spaced offsets, and wholly once every offset has had its turn.
        estimates = [trimmed_mean(rounds), trimmed_mean(_group_means(rounds))]
        if len(rounds) >= LAYOUT_ROUNDS:
            estimates.append(stratified_mean([rounds[at::LINE_BYTES] for at in range(LINE_BYTES)]))
        shared = replace(self, looks=len(estimates) * self.looks)
        return shared.judge(min(estimates, key=lambda each: each.reach(RISK / shared.looks)))

    def settles(self, rounds: Sequence[float]) -> bool:
        """Whether sampling may stop."""
        if len(rounds) not in LOOKS:
            return False
        is_clear = self.judge_rounds(rounds).verdict is not Verdict.INCONCLUSIVE
        return is_clear or len(rounds) == LOOKS[-1]

    def needs_more(self, rounds: Sequence[float]) -> bool:
        """Whether sampling must go on though time is up, lest haste pass a slowdown."""
        if len(rounds) < (LAYOUT_ROUNDS if self.varies_layout else LOOKS[0]):
            return True
        looks_slower = trimmed_mean(rounds).centre > math.log1p(self.threshold / 100)
        return looks_slower and len(rounds) < OVERTIME_ROUNDS


def _group_means(rounds: Sequence[float]) -> list[float]:
    """A group's size is a power of two, since those runs of layouts are evenly spaced."""
    size = 1 << (len(rounds) // LEAST_GROUPS).bit_length() - 1
    starts = range(0, len(rounds) - size + 1, size)
    return [statistics.fmean(rounds[start : start + size]) for start in starts]


def _ratio(logarithm: float) -> float:
    """An interval from very few values can reach past any number that a file may hold."""
    return math.exp(max(-20, min(20, logarithm)))
