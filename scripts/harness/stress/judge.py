"""Decides whether a program gets a case right."""

import itertools
import time
from typing import NamedTuple

from harness.children import was_killed
from harness.stress.game import Puzzle, Game, as_text
from harness.stress.runner import Execution, Runnable, Runner
from harness.stress.verdicts import Flaw

_FALSE_ALARMS_ALLOWED = 3
_REPLAYS = 2
_LONGEST_STALL_SECONDS = 1  # a loaded machine adds less than this to the processor time of a case
# A hash seed is used for this many times as long as the start of a driver takes.
_STARTS_A_HASH_SEED = 3


class Failure(NamedTuple):
    case: Puzzle
    verdict: Flaw
    outcome: Execution
    is_rare: bool = False  # the same input was then answered rightly


class Judge:
    def __init__(self, game: Game, runner: Runner, program: Runnable, time_limit: float) -> None:
        self.game = game
        self.program = program
        self.time_limit = time_limit
        self.was_disturbed = False  # a case ran out of time or was killed, but only once
        self._false_alarms = 0  # failures that came of sharing a process with earlier cases
        self._runner = runner
        self._has_begun = False
        self._hash_seeds = itertools.cycle(program.hash_seeds)
        self._hash_seed_ends = 0.0

    @property
    def is_serving(self) -> bool:
        """Where a driver and a new process keep disagreeing, only the latter counts."""
        return self._false_alarms < _FALSE_ALARMS_ALLOWED

    @property
    def had_false_alarms(self) -> bool:
        return self.was_disturbed or self._false_alarms > 0

    def change_hash_seed(self) -> None:
        self._runner.close()
        self._runner.hash_seed = next(self._hash_seeds, 0)

    def check_in_turn(self, case: Puzzle) -> Failure | None:
        """As `check`, and goes on to the next hash seed now and then."""
        began = time.monotonic()
        if not self.program.hash_seeds or began < self._hash_seed_ends:
            return self.check(case)
        self.change_hash_seed()
        failure, now = self.check(case), time.monotonic()
        self._hash_seed_ends = now + min(_STARTS_A_HASH_SEED * (now - began), 1)
        return failure

    def check(self, case: Puzzle) -> Failure | None:
        """The first case gets a new process, in case a driver hides a fault, such as output
        that is never flushed."""
        is_served = self.is_serving and self._has_begun
        self._has_begun = True
        first = self.glance(case, self.time_limit) if is_served else self.run_anew(case)
        if not first or not (is_served or _may_be_the_machine(first)):
            return first
        second = self.run_anew(case)
        if second and _may_be_the_machine(second) and second.verdict is not first.verdict:
            second = self.run_anew(case)
        return second or (None if self._is_excused(first) else first._replace(is_rare=True))

    def _is_excused(self, failure: Failure) -> bool:
        """For one that a new process did not repeat."""
        if _may_be_the_machine(failure):
            is_first, self.was_disturbed = not self.was_disturbed, True
            spun = failure.outcome.was_busy and self.time_limit >= _LONGEST_STALL_SECONDS
            return is_first and not spun
        # What earlier cases left behind makes it fail again after the same cases. Chance does not.
        earlier = self._runner.history[:-1]
        is_ours = self.program.shares_process and (
            failure.verdict in (Flaw.MEMORY_LIMIT, Flaw.PROCESS_LIMIT)  # these build up unevenly
            or all(self._recurs(failure, earlier) for _ in range(_REPLAYS))
        )
        self._false_alarms += is_ours
        return is_ours

    def _recurs(self, failure: Failure, earlier: list[str]) -> bool:
        for text in earlier:
            self._runner.run_served(self.program, text, self.time_limit)
        again = self.glance(failure.case, self.time_limit)
        self._runner.close()
        return again is not None

    def glance(self, case: Puzzle, seconds: float) -> Failure | None:
        """The quickest look. A failure is only a suspicion."""
        run = self._runner.run_served if self.is_serving else self._runner.run_anew
        return self._judge(case, run(self.program, as_text(case.rows), seconds))

    def run_anew(self, case: Puzzle) -> Failure | None:
        outcome = self._runner.run_anew(self.program, as_text(case.rows), self.time_limit)
        return self._judge(case, outcome)

    def _judge(self, case: Puzzle, outcome: Execution) -> Failure | None:
        if outcome.broken_limit:
            return Failure(case, outcome.broken_limit, outcome)
        if outcome.status != 0 or (self.program.is_function and not outcome.output):
            return Failure(case, Flaw.CRASH, outcome)
        if self.game.answer_in(outcome.output) != case.expected:
            return Failure(case, Flaw.WRONG_ANSWER, outcome)
        return None


def _may_be_the_machine(failure: Failure) -> bool:
    status = failure.outcome.status  # a shell adds 128 to a signal's number
    is_killed = failure.verdict is Flaw.CRASH and any(map(was_killed, (status, 128 - status)))
    return is_killed or failure.verdict is Flaw.TIME_LIMIT
