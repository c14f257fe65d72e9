"""Decides whether a program gets a case right."""

from typing import NamedTuple

from flipdrop.stress.game import Case, Game, as_text
from flipdrop.stress.runner import Outcome, Program, Runner
from flipdrop.stress.verdicts import Verdict

# A served run that takes longer is handed to a new process, so that an endless loop
# does not use up the whole time limit twice.
_PATIENCE_SECONDS = 1.0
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
        self._patience = min(_PATIENCE_SECONDS, time_limit)

    @property
    def is_serving(self) -> bool:
        """Where a driver and a new process keep disagreeing, only the latter counts."""
        return bool(self.program.server) and self.false_alarms < _FALSE_ALARMS_ALLOWED

    def check(self, case: Case) -> Failure | None:
        """Any failure that this returns happened in a new process."""
        if not self.is_serving:
            return self.confirm(case)
        suspicion = self.glance(case, self._patience)
        if suspicion is None:
            return None
        failure = self.confirm(case)
        if failure is None and suspicion.verdict is Verdict.TIME_LIMIT:
            if self._patience < self.time_limit:
                self._patience = self.time_limit
                return None
        if failure is None:
            self.false_alarms += 1
        return failure

    def glance(self, case: Case, seconds: float) -> Failure | None:
        """The quickest look. A failure is only a suspicion."""
        run = self._runner.run_served if self.is_serving else self._runner.run_anew
        return self._judge(case, run(self.program, as_text(case.rows), seconds))

    def confirm(self, case: Case) -> Failure | None:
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
