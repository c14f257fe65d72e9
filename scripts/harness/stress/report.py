"""The text of a verdict. Its first line begins with the verdict's name."""

import math
import re
import signal
from collections.abc import Iterator, Sequence

from harness.stress import limits
from harness.stress.game import Stage, as_text
from harness.stress.judge import Failure
from harness.stress.trial import Result, Trial
from harness.stress.verdicts import Flaw

_TIME_MARGIN = 1.3  # over the estimate, since the pace varies
_SHOWN_LINES = 30
_SHOWN_COLUMNS = 200
# In a sanitizer's stack, the frames outside the solution's copy; in node's, its own.
_FOREIGN_FRAME = re.compile(r"(?m)^ *(#\d+ (?!.*/solution\.c)|#.*flipdrop_s|at .*node:).*(\n|$)")


def compile_error(subject: str, message: str, hint: str) -> str:
    heading = f"{Flaw.COMPILE_ERROR.value}: {subject}\n"
    cause = _section("likely cause", hint) if hint else ""
    return heading + _section("the compiler said", _excerpt(message)) + cause


def verdict(subject: str, trial: Trial, result: Result, hint: str) -> str:
    if result.failure:
        return "".join(_failure(subject, trial, result, result.failure, hint))
    text = f"{_summary(subject, result)}\n" + _section("stages", _stages(result.stages))
    if result.sanitizer_trouble:
        text += _section("why the sanitizers stopped", _message(trial, result.sanitizer_trouble))
    elif result.sanitized_stages:
        title = f"again under sanitizers, {_count(result.sanitized_stages)}"
        text += _section(title, _stages(result.sanitized_stages))
    return text


def _summary(subject: str, result: Result) -> str:
    right = f"{subject} is right on {_count(result.stages)}"
    if result.sanitizer_trouble:
        advice = "--sanitize none does without it"
        return f"inconclusive: {right}, but the run under sanitizers could not be done; {advice}"
    if result.is_inconclusive:
        first = result.stages[0]
        seconds = math.ceil(_TIME_MARGIN * first.seconds * first.quota / first.passed)
        return f"inconclusive: {right}, too few to tell; {first.name} needs about --time {seconds}"
    stages = [*result.stages, *result.sanitized_stages]
    late = sum(not stage.is_complete for stage in stages)
    gap = f", but {late} of {len(stages)} stages need more --time" if late else ""
    return f"passed: {right}{gap}"


def _failure(
    subject: str, trial: Trial, result: Result, failure: Failure, hint: str
) -> Iterator[str]:
    game, rows, outcome = trial.game, failure.case.rows, failure.outcome
    yield f"{failure.verdict.value}: {subject} {_cause(trial, result, failure)}\n"
    # Not indented, so that it can be pasted.
    pasted = game.saved(rows) if trial.program.is_function else as_text(rows)
    yield f"\ninput ({game.describe(rows)}):\n{pasted}\n"
    yield _value("expected", failure.case.expected)
    was_stopped_by_sanitizer = result.complaint and failure.verdict is Flaw.UNDEFINED_BEHAVIOUR
    if not outcome.broken_limit and not was_stopped_by_sanitizer:
        yield _value("actual", _excerpt(game.answer_in(outcome.output)) or "(nothing)")
        if outcome.errors.strip():
            yield _section("standard error", _message(trial, outcome.errors))
    if result.complaint:
        yield _section("the sanitizer said", _message(trial, result.complaint))
    if hint:
        yield _section("likely cause", hint)
    else:
        yield _section("why the expected answer is right", game.explain(rows))


def _cause(trial: Trial, result: Result, failure: Failure) -> str:
    status = failure.outcome.status
    if failure.verdict is Flaw.UNDEFINED_BEHAVIOUR:
        sign = "a sanitizer objects"
        if not result.complaint:
            sign = "another build of it is wrong, as when a variable is not initialised"
        return f"is right on {_count(result.stages)}, but by luck: {sign}"
    if failure.verdict is Flaw.CRASH and status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    if failure.verdict is Flaw.CRASH:
        return f"exited with status {status}" if status else "exited instead of returning"
    return {
        Flaw.WRONG_ANSWER: f"fails after {_count(result.stages)} that it got right",
        Flaw.TIME_LIMIT: f"ran for more than {trial.time_limit:g} s",
        Flaw.MEMORY_LIMIT: f"used more than {limits.MEMORY // limits.MIB} MiB",
        Flaw.OUTPUT_LIMIT: f"printed more than {limits.OUTPUT // limits.MIB} MiB",
        Flaw.PROCESS_LIMIT: f"started more than {limits.PROCESSES} processes",
    }[failure.verdict]


def _count(stages: Sequence[Stage]) -> str:
    count = sum(stage.passed for stage in stages)
    return f"{count} case{'s' * (count != 1)}"


def _stages(stages: Sequence[Stage]) -> str:
    width = max(len(stage.name) for stage in stages)
    return "\n".join(
        f"{stage.name:{width}}  {stage.passed:6}  "
        + ("completed" if stage.is_complete else f"of {stage.quota}: out of time")
        for stage in stages
    )


def _value(title: str, text: str) -> str:
    return f"{title}:\n{text}\n" if "\n" in text else f"{title}: {text}\n"


def _section(title: str, text: str) -> str:
    lines = (f"  {line}".rstrip() for line in text.strip("\n").split("\n"))
    return f"\n{title}:\n" + "\n".join(lines) + "\n"


def _message(trial: Trial, text: str) -> str:
    text = _FOREIGN_FRAME.sub("", text)
    return _excerpt(trial.language.in_users_terms(text) if trial.language else text)


def _excerpt(text: str) -> str:
    """Short, and with nothing that a terminal would obey."""
    lines = text.rstrip().split("\n")
    if len(lines) > _SHOWN_LINES:
        lines[_SHOWN_LINES * 2 // 3 : -_SHOWN_LINES // 3] = ["..."]
    half = _SHOWN_COLUMNS // 2
    lines = [f"{line[:half]}...{line[-half:]}" if line[2 * half :] else line for line in lines]
    return re.sub(r"[^\S\n\t ]|[\x00-\x08\x0e-\x1f\x7f-\x9f]", _escaped, "\n".join(lines))


def _escaped(character: re.Match[str]) -> str:
    return character[0].encode("unicode_escape").decode()
