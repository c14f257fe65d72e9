"""Decides whether a program gets a case right."""

from typing import NamedTuple

from flipdrop.children import was_killed
from flipdrop.stress.game import Case, Game, as_text
from flipdrop.stress.runner import Outcome, Program, Runner
from flipdrop.stress.verdicts import Verdict

_FALSE_ALARMS_ALLOWED = 3


class Failure(NamedTuple):
    case: Case
    verdict: Verdict
    outcome: Outcome


class Judge:
    def __init__(self, game: Game, runner: Runner, program: Program, time_limit: float) -> None:
        self.game = game
        self.program = program
        self.time_limit = time_limit
        self.false_alarms = 0
        self._runner = runner
        self._has_begun = False

    @property
    def is_serving(self) -> bool:
        """Where a driver and a new process keep disagreeing, only the latter counts."""
        return self.false_alarms < _FALSE_ALARMS_ALLOWED

    def check(self, case: Case) -> Failure | None:
        """Any failure that this returns happened in a new process, and twice if the machine
        could have caused it. The first case gets a new process too, in case a driver hides a
        fault, such as output that is never flushed."""
        is_served = self.is_serving and self._has_begun
        self._has_begun = True
        failure = self.glance(case, self.time_limit) if is_served else self.run_anew(case)
        if failure and (is_served or _may_be_the_machine(failure)):
            first, failure = failure, self.run_anew(case)
            if failure and _may_be_the_machine(failure) and failure.verdict is not first.verdict:
                failure = self.run_anew(case)
            self.false_alarms += failure is None
        return failure

    def glance(self, case: Case, seconds: float) -> Failure | None:
        """The quickest look. A failure is only a suspicion."""
        run = self._runner.run_served if self.is_serving else self._runner.run_anew
        return self._judge(case, run(self.program, as_text(case.rows), seconds))

    def run_anew(self, case: Case) -> Failure | None:
        outcome = self._runner.run_anew(self.program, as_text(case.rows), self.time_limit)
        return self._judge(case, outcome)

    def _judge(self, case: Case, outcome: Outcome) -> Failure | None:
        if outcome.broken_limit:
            return Failure(case, outcome.broken_limit, outcome)
        if outcome.status != 0 or (self.program.is_function and not outcome.output):
            return Failure(case, Verdict.CRASH, outcome)
        if self.game.answer_in(outcome.output) != case.expected:
            return Failure(case, Verdict.WRONG_ANSWER, outcome)
        return None


def _may_be_the_machine(failure: Failure) -> bool:
    is_killed = failure.verdict is Verdict.CRASH and was_killed(failure.outcome.status)
    return is_killed or failure.verdict is Verdict.TIME_LIMIT
