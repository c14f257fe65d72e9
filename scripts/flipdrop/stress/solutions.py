"""From what the user named to a program that can be judged."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from flipdrop.program import Trouble
from flipdrop.stress.game import Game
from flipdrop.stress.judge import Judge
from flipdrop.stress.languages.java import Java
from flipdrop.stress.languages.javascript import JavaScript
from flipdrop.stress.languages.language import Language
from flipdrop.stress.languages.native import C, Cpp
from flipdrop.stress.languages.python import Python
from flipdrop.stress.runner import Program, Runner
from flipdrop.stress.verdicts import CompileError, Verdict

_LANGUAGES: dict[str, type[Language]] = {
    ".py": Python,
    ".c": C,
    **dict.fromkeys([".cpp", ".cc", ".cxx", ".c++"], Cpp),
    ".java": Java,
    **dict.fromkeys([".js", ".mjs", ".cjs"], JavaScript),
}
_PROBE_SECONDS = 1


def open_source(path: Path, runner: Runner) -> Language:
    path.stat()
    language = _LANGUAGES.get(path.suffix.lower())
    if language is None:
        raise Trouble(
            f"{path}: the name does not end in one of {' '.join(_LANGUAGES)};"
            " run any other program as -- COMMAND"
        )
    return language(path, runner)


def build(language: Language, game: Game, runner: Runner) -> Program:
    source = language.source
    has_function = game.has_function_form and source.has(language.defines_function)
    reads_input = source.has(language.reads_input)
    if not has_function and not reads_input:
        function = ", nor to define solution(board)" if game.has_function_form else ""
        source.note(f"The file does not seem to read standard input{function}.")
    if not (has_function and reads_input):
        return language.build(has_function)
    # The reading may be the solution's own, or a leftover in some format of the author's.
    programs, errors = [], []
    for is_function in False, True:
        try:
            programs.append(language.build(is_function))
        except CompileError as error:
            errors.append(error)
    if not programs:
        raise errors[-1]
    best = max(programs, key=lambda program: _score(Judge(game, runner, program, _PROBE_SECONDS)))
    if best.is_function:
        source.note("Only solution(board) was tested: the file fails on a size and a grid.")
    return best


def from_command(words: Sequence[str]) -> Program:
    """It runs in an empty folder, so words that name files are made absolute."""
    name, *arguments = words
    found = shutil.which(name)
    if found is None:
        hint = f"; write ./{name} for the file here" if shutil.which(f"./{name}") else ""
        raise Trouble(f"{name}: no such program, or it is not executable{hint}")
    paths = [os.path.abspath(word) if os.path.exists(word) else word for word in arguments]
    return Program([os.path.abspath(found), *paths])


def _score(judge: Judge) -> tuple[int, int]:
    """How many probes it gets right, and to how many others it at least gives a number."""
    right = numbers = 0
    for case in judge.game.probes():
        failure = judge.confirm(case)
        if failure is None:
            right += 1
        elif failure.verdict is Verdict.WRONG_ANSWER:
            numbers += judge.game.answer_in(failure.outcome.output).isdigit()
        elif failure.outcome.broken_limit:
            break
    return right, numbers
