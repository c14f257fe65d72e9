"""Looks for a failing case, and then for the smallest one."""

import math
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from harness.stress.game import Puzzle, Rows, Stage
from harness.stress.judge import Failure, Judge
from harness.stress.verdicts import Flaw

# No solution passes without the whole first stage, so it gets this long however short --time is.
FIRST_STAGE_SECONDS = 60
# One large case can take a slow solution all of the time, so the small stages go first.
_HEAD_START_SECONDS = 3
_HEAD_START_SHARE = 0.4
_NOTICEABLE_SECONDS = 5
_SHRINK_SECONDS = 15
_RIVAL_SECONDS = 3
_RIVALS = 1500
# While an endless loop is shrunk, this long counts as endless.
_HANG_SECONDS = 0.25
_REDUCTIONS_A_BATCH = 64


def smallest_failure(
    judge: Judge, stages: Sequence[Stage], seconds: float, shrinks_runaways: bool
) -> Failure | None:
    found = _first_failure(judge, stages, seconds)
    if found is None:
        return None
    failure, stage = found
    if failure.is_rare or (failure.outcome.broken_limit and not shrinks_runaways):
        return failure
    # All smaller inputs have been tried already, unless the failure came from a later stage.
    if stage is not stages[0]:
        return _Shrinker(judge, failure).shrink(stages[0].cases)
    if failure.verdict is Flaw.TIME_LIMIT:
        return failure  # shrinking could only lower its ids, at the cost of a time limit each
    return _Shrinker(judge, failure).shrink([])


def _first_failure(
    judge: Judge, stages: Sequence[Stage], seconds: float
) -> tuple[Failure, Stage] | None:
    """Shares out time rather than cases, so that a slow solution still meets every stage."""
    start = time.monotonic()
    waiting = list(stages)
    while waiting:
        began = time.monotonic()
        unfinished = [stage for stage in waiting if not stage.is_complete]
        if began - start < min(_HEAD_START_SECONDS, _HEAD_START_SHARE * seconds):
            unfinished = [stage for stage in unfinished if stage in stages[:2]] or unfinished
        stage = min(unfinished or waiting, key=lambda stage: stage.seconds / stage.share)
        case = next(stage.cases, None)
        if case is None:
            waiting.remove(stage)
            continue
        if failure := judge.check_in_turn(case):
            return failure, stage
        stage.passed += 1
        stage.seconds += time.monotonic() - began
        # A hang that was excused must not use up the time in which it could happen again.
        if time.monotonic() - start > seconds + judge.time_limit * judge.was_disturbed:
            waiting = [stage for stage in waiting if stage.passed == 0]
    return _finish(judge, stages[0], max(seconds, FIRST_STAGE_SECONDS))


def _finish(judge: Judge, stage: Stage, seconds: float) -> tuple[Failure, Stage] | None:
    notice_at = stage.seconds + _NOTICEABLE_SECONDS
    began = time.monotonic() - stage.seconds
    while stage.seconds < seconds and (case := next(stage.cases, None)):
        if failure := judge.check_in_turn(case):
            return failure, stage
        stage.passed += 1
        stage.seconds = time.monotonic() - began
        if stage.seconds > notice_at:
            print(f"Going on with {stage.name}, for up to {seconds:g} s.", file=sys.stderr)
            notice_at = math.inf
    return None


class _Shrinker:
    """Keeps the verdict, and keeps the input within the contest's promises."""

    def __init__(self, judge: Judge, failure: Failure) -> None:
        self._judge = judge
        self._game = judge.game
        self._failure = failure
        self._smallest = failure.case
        self._tried: set[Rows] = set()
        self._deadline = time.monotonic() + _SHRINK_SECONDS
        self._limit = judge.time_limit
        if failure.verdict is Flaw.TIME_LIMIT:
            self._limit = min(_HANG_SECONDS, judge.time_limit)

    def shrink(self, smallest_untried: Iterable[Puzzle]) -> Failure:
        """The smallest inputs come first, since reductions may never lead to one of them."""
        self._improve(smallest_untried, _SHRINK_SECONDS / 3)
        self._reduce()
        while self._improve(self._rivals(), _RIVAL_SECONDS):
            self._reduce()
        if self._smallest is self._failure.case:
            return self._failure
        confirmed = self._judge.check(self._smallest)
        return confirmed if confirmed and not confirmed.is_rare else self._failure

    def _rivals(self) -> Iterator[Puzzle]:
        return islice(self._game.rivals(self._smallest.rows), _RIVALS)

    def _reduce(self) -> None:
        while True:
            proposals = filter(self._is_smaller, self._game.reductions(self._smallest.rows))
            cases = self._game.in_batches(proposals, _REDUCTIONS_A_BATCH)
            if not self._improve(cases, _SHRINK_SECONDS):
                return

    def _is_smaller(self, rows: Rows) -> bool:
        if rows in self._tried:
            return False
        return self._game.size(rows) < self._game.size(self._smallest.rows)

    def _improve(self, cases: Iterable[Puzzle], seconds: float) -> bool:
        deadline = min(time.monotonic() + seconds, self._deadline)
        for case in cases:
            if time.monotonic() > deadline:
                break
            if self._is_smaller(case.rows):
                self._tried.add(case.rows)
                suspicion = self._judge.glance(case, self._limit)
                if suspicion and suspicion.verdict is self._failure.verdict:
                    self._smallest = case
                    return True
        return False
