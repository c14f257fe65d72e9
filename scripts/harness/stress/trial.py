"""One solution's whole trial: search, shrink, and the same again under sanitizers."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.stress.game import Game, Stage
from harness.stress.given import GivenCases
from harness.stress.judge import Failure, Judge
from harness.stress.languages.language import BrokenTools, Language
from harness.stress.runner import Runnable, Runner
from harness.stress.search import smallest_failure
from harness.stress.verdicts import CompileError, Flaw

_SANITIZED_SHARE = 0.4
_LEAST_SANITIZED_LIMIT = 2
_REHASHING_SECONDS = 5
# A sanitized build needs more stack and memory, so running out of them is not among these.
_COMPLAINT = re.compile(
    r"ERROR: AddressSanitizer: (?!stack-overflow|.*out of memory)|runtime error: |Assertion .* fail"
)


@dataclass
class Result:
    stages: Sequence[Stage]
    failure: Failure | None = None
    sanitized_stages: Sequence[Stage] = ()
    complaint: str = ""  # a sanitizer's, about the failure
    sanitizer_trouble: str = ""  # why they did not get to the end
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return sum(stage.passed for stage in self.stages)

    @property
    def is_inconclusive(self) -> bool:
        is_whole = self.stages[0].is_complete and not self.sanitizer_trouble
        return not self.failure and not is_whole


@dataclass
class Trial:
    game: Game
    runner: Runner
    program: Runnable
    language: Language | None
    given: GivenCases | None  # these are run in place of the game's stages, and not shrunk
    seconds: float
    time_limit: float

    def run(self, seen: Failure | None) -> Result:
        """A failure that was `seen` beforehand counts, if the search finds none."""
        has_sanitizers = bool(self.language and self.language.sanitizers)
        judge = Judge(self.game, self.runner, self.program, self.time_limit)
        result = Result(self._stages())
        share = 1 - _SANITIZED_SHARE if has_sanitizers else 1
        result.failure = self._search(judge, result.stages, share)
        if seen and not result.failure:
            result.failure = judge.check(seen.case) or seen._replace(is_rare=True)
        if self.language and result.failure:
            self.language.check_modules(result.failure.outcome)
            if result.passed == 0 and result.failure.verdict is not Flaw.WRONG_ANSWER:
                self.language.check_tools()
        if judge.had_false_alarms:
            result.notes.append(
                "A failure did not happen again in a new process. It came from a disturbed machine,"
                " or from state that an earlier case left in the interpreter."
            )
        if result.is_inconclusive:
            return result
        if has_sanitizers and not (result.failure and result.failure.outcome.broken_limit):
            try:
                self._sanitize(result)
            except (CompileError, BrokenTools) as error:
                result.sanitizer_trouble = str(error).strip()
        return result

    def _stages(self) -> list[Stage]:
        if self.given:
            return [Stage("given input", iter(self.given), len(self.given), share=1)]
        return self.game.stages()

    def _search(self, judge: Judge, stages: Sequence[Stage], share: float) -> Failure | None:
        if self.given:
            return self._try_given(judge, stages[0], self.given)
        is_plain = judge.program is self.program
        return smallest_failure(judge, stages, share * self.seconds, shrinks_runaways=is_plain)

    def _try_given(self, judge: Judge, stage: Stage, given: GivenCases) -> Failure | None:
        """All of them once, and then again under further hash seeds for as long as time allows."""
        deadline = time.monotonic() + min(self.seconds, _REHASHING_SECONDS)
        for seed in range(len(judge.program.hash_seeds) or 1):
            judge.change_hash_seed()
            for case in given:
                if seed > 0 and time.monotonic() > deadline:
                    return None
                if failure := judge.check(case):
                    return failure
                stage.passed += seed == 0
        return None

    def _sanitize(self, result: Result) -> None:
        assert self.language
        program = self.language.build_sanitized(self.program.is_function)
        # Slowness is no fault here. This limit only keeps the run from dragging on.
        limit = max(_LEAST_SANITIZED_LIMIT, _SANITIZED_SHARE * self.seconds)
        judge = Judge(self.game, self.runner, program, limit)
        if result.failure:
            failure = judge.run_anew(result.failure.case)
        else:
            result.sanitized_stages = self._stages()
            failure = self._search(judge, result.sanitized_stages, _SANITIZED_SHARE)
        if failure:
            self.language.check_tools(sanitized=True)
            result.complaint = _complaint(failure)
            result.failure = result.failure or self._weigh(failure, result)

    def _weigh(self, failure: Failure, result: Result) -> Failure | None:
        """What a failure under sanitizers says about the plain build."""
        plain = Judge(self.game, self.runner, self.program, self.time_limit)
        if plain_failure := plain.check(failure.case):
            return plain_failure
        if failure.is_rare and not result.complaint and not failure.outcome.broken_limit:
            return failure
        if result.complaint or failure.verdict is Flaw.WRONG_ANSWER:
            return failure._replace(verdict=Flaw.UNDEFINED_BEHAVIOUR)
        result.sanitizer_trouble = failure.outcome.errors.strip("=\n") or failure.verdict.value
        return None


def _complaint(failure: Failure) -> str:
    errors = failure.outcome.errors
    found = _COMPLAINT.search(errors)
    if found is None:
        return ""
    report = errors[errors.rfind("\n", 0, found.start()) + 1 :]
    return report.partition("\nSUMMARY")[0]
