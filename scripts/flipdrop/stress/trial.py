"""One solution's whole trial: search, shrink, and the same again under sanitizers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from flipdrop.stress.game import Case, Game, Stage
from flipdrop.stress.judge import Failure, Judge
from flipdrop.stress.languages.language import Language
from flipdrop.stress.runner import Program, Runner
from flipdrop.stress.search import smallest_failure
from flipdrop.stress.verdicts import CompileError, Verdict

_SANITIZED_SHARE = 0.4
_LEAST_SANITIZED_LIMIT = 2
_COMPLAINT = re.compile(r"ERROR: AddressSanitizer: |runtime error: |Assertion .* failed")


@dataclass
class Result:
    stages: Sequence[Stage]
    failure: Failure | None = None
    sanitized_stages: Sequence[Stage] = ()
    complaint: str = ""  # a sanitizer's, about the failure
    notes: list[str] = field(default_factory=list)


@dataclass
class Trial:
    game: Game
    runner: Runner
    program: Program
    language: Language | None
    given: Sequence[Case]  # if any, these are run in place of the game's stages, and not shrunk
    seconds: float
    time_limit: float

    def run(self) -> Result:
        has_sanitizers = self.language is not None and self.language.has_sanitizers
        judge = Judge(self.game, self.runner, self.program, self.time_limit)
        result = Result(self._stages())
        share = 1 - _SANITIZED_SHARE if has_sanitizers else 1
        result.failure = self._search(judge, result.stages, share)
        if judge.false_alarms and judge.is_serving:
            result.notes.append(
                "A failure did not happen again in a new process. Look for uninitialised"
                " memory or randomness."
            )
        if has_sanitizers and not (result.failure and result.failure.outcome.broken_limit):
            self._sanitize(result)
        return result

    def _stages(self) -> list[Stage]:
        if self.given:
            return [Stage("given input", iter(self.given), len(self.given), share=1)]
        return self.game.stages()

    def _search(self, judge: Judge, stages: Sequence[Stage], share: float) -> Failure | None:
        if self.given:
            for case in stages[0].cases:
                if failure := judge.confirm(case):
                    return failure
                stages[0].passed += 1
            return None
        is_plain = judge.program is self.program
        return smallest_failure(judge, stages, share * self.seconds, shrinks_runaways=is_plain)

    def _sanitize(self, result: Result) -> None:
        assert self.language
        try:
            program = self.language.build_sanitized(self.program.is_function)
        except CompileError as error:
            cause = str(error).strip().partition("\n")[0]
            result.notes.append(f"Sanitizers were skipped, as their build failed: {cause}")
            return
        # Slowness is no fault here. This limit only keeps the run from dragging on.
        limit = max(_LEAST_SANITIZED_LIMIT, _SANITIZED_SHARE * self.seconds)
        judge = Judge(self.game, self.runner, program, limit)
        if result.failure:
            result.complaint = _complaint(judge.confirm(result.failure.case))
            return
        result.sanitized_stages = self._stages()
        if failure := self._search(judge, result.sanitized_stages, _SANITIZED_SHARE):
            self._weigh(failure, result)

    def _weigh(self, failure: Failure, result: Result) -> None:
        """A sanitized build is slower and larger, and in some places cannot start."""
        result.complaint = _complaint(failure)
        plain = Judge(self.game, self.runner, self.program, self.time_limit)
        if plain_failure := plain.confirm(failure.case):
            result.failure = plain_failure
        elif result.complaint or failure.verdict is Verdict.WRONG_ANSWER:
            result.failure = failure._replace(verdict=Verdict.UNDEFINED_BEHAVIOUR)
        else:
            cause = failure.outcome.errors.strip().partition("\n")[0] or failure.verdict.value
            result.notes.append(f"The run under sanitizers stopped early: {cause}")


def _complaint(failure: Failure | None) -> str:
    errors = failure.outcome.errors if failure else ""
    found = _COMPLAINT.search(errors)
    if found is None:
        return ""
    report = errors[errors.rfind("\n", 0, found.start()) + 1 :]
    return report.partition("\nSUMMARY")[0]
