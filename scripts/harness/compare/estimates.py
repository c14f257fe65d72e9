"""Robust estimates of a centre, with confidence intervals."""

import functools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

# The share of values set aside at each end, so that a few wild ones decide nothing.
TRIM = 0.15
LEAST_VALUES = 3


class Estimate(NamedTuple):
    centre: float
    standard_error: float
    freedom: int

    def reach(self, risk: float) -> float:
        return self.standard_error * student_quantile(risk, self.freedom)

    def interval(self, risk: float) -> tuple[float, float]:
        """Each end is on the wrong side of the truth with probability `risk`."""
        return self.centre - self.reach(risk), self.centre + self.reach(risk)


def trimmed_mean(values: Sequence[float]) -> Estimate:
    """Yuen's estimate, from at least LEAST_VALUES independent values."""
    cut = int(TRIM * len(values))
    kept = sorted(values)[cut : len(values) - cut]
    winsorized = [kept[0]] * cut + kept + [kept[-1]] * cut
    mean = statistics.fmean(winsorized)
    squares = math.fsum((value - mean) ** 2 for value in winsorized)
    error = math.sqrt(squares / (len(kept) * (len(kept) - 1)))
    # With Yuen's own degrees of freedom, the far tails come up twice as often as they should.
    return Estimate(statistics.fmean(kept), error, len(kept) - 1 - cut)


def stratified_mean(strata: Sequence[Sequence[float]]) -> Estimate:
    """The mean of the strata's means. Each needs two values, and only their noise counts."""
    variance = math.fsum(statistics.variance(each) / len(each) for each in strata)
    centre = statistics.fmean(map(statistics.fmean, strata))
    return Estimate(centre, math.sqrt(variance) / len(strata), len(strata))


def difference(left: Estimate, right: Estimate) -> Estimate:
    """Of two independent estimates, with Welch's degrees of freedom."""
    error = math.hypot(left.standard_error, right.standard_error)
    freedom = left.freedom + right.freedom
    if error > 0:
        shares = sum((side.standard_error / error) ** 4 / side.freedom for side in (left, right))
        freedom = max(1, int(1 / shares))
    return Estimate(left.centre - right.centre, error, freedom)


@functools.cache
def student_quantile(risk: float, freedom: int) -> float:
    """The value that Student's t exceeds with probability `risk`."""
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        low, high = (angle, high) if _student_tail(angle, freedom) > risk else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _student_tail(angle: float, freedom: int) -> float:
    """The chance of t above sqrt(freedom) * tan(angle): a finite series for whole `freedom`."""
    odd = freedom % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (1 - (2 / math.pi * (angle + series) if odd else series)) / 2
