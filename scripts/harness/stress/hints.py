"""Names the cause of a failure, where it does not lie in the game's rules."""

import contextlib
import re
from collections.abc import Sequence

from harness.stress.game import Game
from harness.stress.judge import Failure, Judge
from harness.stress.languages.language import Language
from harness.stress.solutions import open_source, score
from harness.stress.trial import Result, Trial
from harness.stress.verdicts import CompileError, Flaw

_CHANCE = """Chance: it failed on this input, and was right when it was run again.
Look for random numbers, the clock, threads, or memory that is never initialised."""
_OTHER_HASH_SEEDS = 4


def about_compile_error(language: Language, other_games: Sequence[Game]) -> str:
    for other in other_games:
        if _has_function_of(other, language) and not language.source.has(language.reads_input):
            return _wrong_problem(other)
    return ""


def about_failure(trial: Trial, result: Result, other_games: Sequence[Game]) -> str:
    if not (failure := result.failure) or failure.verdict is Flaw.UNDEFINED_BEHAVIOUR:
        return ""
    if failure.is_rare:
        return _CHANCE
    answer = trial.game.answer_in(failure.outcome.output)
    if failure.verdict is Flaw.WRONG_ANSWER and (hint := _about_layout(failure, answer)):
        return hint
    if result.passed == 0 and not re.search(trial.game.answer_form + "$", answer):
        for other in other_games:
            if _solves(other, trial):
                return _wrong_problem(other)
    judge = Judge(trial.game, trial.runner, trial.program, trial.time_limit)
    if not failure.outcome.broken_limit and (hint := _about_hashing(judge, trial, failure)):
        return hint
    for twin in [] if failure.outcome.broken_limit else trial.game.twins(failure.case.rows):
        if not judge.run_anew(failure.case._replace(rows=twin.rows)):
            if twin.is_whole_cause:
                return twin.lesson
            result.notes.append(twin.lesson)
            break
    return ""


def _about_hashing(judge: Judge, trial: Trial, failure: Failure) -> str:
    failing = trial.runner.hash_seed
    for seed in trial.program.hash_seeds[:_OTHER_HASH_SEEDS]:
        trial.runner.hash_seed = seed
        if not judge.run_anew(failure.case):
            return _CHANCE if seed == failing else (
                "The order of a set of strings, which differs from run to run.\n"
                f"It fails with PYTHONHASHSEED={failing}, and is right with {seed}."
            )
    trial.runner.hash_seed = failing
    return ""


def _solves(game: Game, trial: Trial) -> bool:
    if (language := trial.language) and _has_function_of(game, language):
        if not language.source.has(language.reads_input):
            return True
        with contextlib.suppress(CompileError):
            function = open_source(language.source.path, game, trial.runner).build(True)
            if score(game, trial.runner, function).answered:
                return True
    return not trial.program.is_function and score(game, trial.runner, trial.program).answered > 0


def _about_layout(failure: Failure, answer: str) -> str:
    expected = failure.case.expected
    if re.sub(r"[\s'\"]", "", answer).lower() == expected.replace("\n", "").lower():
        return "The form of the answer: only its type, spacing or letter case is wrong."
    if f"\n{expected}\n" in f"\n{answer}\n":
        return "The right answer is there, but so is other output. Is a debug print left?"
    if answer in ("None", "undefined"):
        return "solution(board) returned nothing. It must return the answer, not print it."
    return ""


def _has_function_of(game: Game, language: Language) -> bool:
    return game.has_function_form and language.source.has(language.defines_function)


def _wrong_problem(game: Game) -> str:
    return f"It looks like a solution of another problem. Try: flipdrop stress {game.name}"
