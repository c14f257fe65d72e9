"""From what the user named to a program that can be judged."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.program import Trouble
from harness.stress.game import Game
from harness.stress.judge import Failure, Judge
from harness.stress.languages.java import Java
from harness.stress.languages.javascript import JavaScript
from harness.stress.languages.language import Language
from harness.stress.languages.native import C, Cpp
from harness.stress.languages.python import Python
from harness.stress.runner import Runnable, Runner
from harness.stress.source import SourceText
from harness.stress.verdicts import CompileError

_LANGUAGES: dict[str, type[Language]] = {
    ".py": Python,
    ".c": C,
    **dict.fromkeys([".cpp", ".cc", ".cxx", ".c++"], Cpp),
    ".java": Java,
    **dict.fromkeys([".js", ".mjs", ".cjs"], JavaScript),
}
_PROBE_SECONDS = 1
# The driver of any command: a shell starts a process several times faster than we can.
_SERVE = """while read -r _ <"/dev/fd/$FLIPDROP_REQUESTS"; do
    "$@"; echo $? >"/dev/fd/$FLIPDROP_REPLIES"
done"""


class Score(NamedTuple):
    """On the probes."""

    right: int
    answered: int  # in the right form
    was_stopped: bool  # a slow solution is likelier than a file that does nothing
    failure: Failure | None

    @property
    def rank(self) -> tuple[int, int, bool]:
        """The greater is the likelier to be the form that the author meant."""
        return self.right, self.answered, self.was_stopped


def open_source(path: Path, game: Game, runner: Runner) -> Language:
    path.stat()
    language = _LANGUAGES.get(path.suffix.lower())
    if language is None:
        raise Trouble(
            f"{path}: the name does not end in one of {' '.join(_LANGUAGES)};"
            " run any other program as -- COMMAND"
        )
    return language(path, game, runner)


def build(language: Language, game: Game, runner: Runner) -> tuple[Runnable, Failure | None]:
    """Also gives any failure that was seen while its form was chosen. Raises CompileError."""
    program, failure = _in_best_form(language, game, runner)
    if language.source.data_files:
        _drop_unused_data_files(language.source, Judge(game, runner, program, _PROBE_SECONDS))
    return program, failure


def _in_best_form(
    language: Language, game: Game, runner: Runner
) -> tuple[Runnable, Failure | None]:
    source = language.source
    has_function = game.has_function_form and source.has(language.defines_function)
    reads_input = source.has(language.reads_input)
    if not has_function and not reads_input:
        function = ", nor to define solution(board)" if game.has_function_form else ""
        source.note(f"The file does not seem to read standard input{function}.")
    if not (has_function and reads_input):
        return language.build(has_function), None
    # The reading may be the solution's own, or a leftover in some format of the author's.
    text, notes = source.text, source.notes
    forms, errors = [], []
    for is_function in False, True:
        source.text, source.notes = text, list(notes)
        try:
            program = language.build(is_function)
            forms.append((score(game, runner, program), program, source.text, source.notes))
        except CompileError as error:
            errors.append(error)
    if not forms:
        raise errors[-1]
    its_score, best, source.text, source.notes = max(forms, key=lambda form: form[0].rank)
    if best.is_function:
        source.note("Only solution(board) was tested: the file fails on a size and a grid.")
    return best, its_score.failure


def from_command(words: Sequence[str]) -> Runnable:
    """It runs in an empty folder, so words that name files are made absolute."""
    name, *arguments = words
    found = shutil.which(name)
    if found is None:
        hint = f"; write ./{name} for the file here" if shutil.which(f"./{name}") else ""
        raise Trouble(f"{name}: no such program, or it is not executable{hint}")
    paths = [os.path.abspath(word) if os.path.exists(word) else word for word in arguments]
    command = [os.path.abspath(found), *paths]
    return Runnable(command, ["/bin/sh", "-c", _SERVE, "sh", *command])


def score(game: Game, runner: Runner, program: Runnable) -> Score:
    judge = Judge(game, runner, program, _PROBE_SECONDS)
    right = plausible = 0
    seen = None
    for case in game.probes():
        failure = judge.run_anew(case)
        if failure is None:
            right += 1
        elif failure.outcome.broken_limit:
            return Score(right, right + plausible, True, seen)
        elif re.fullmatch(game.answer_form, game.answer_in(failure.outcome.output)):
            plausible += 1
        seen = seen or failure
    return Score(right, right + plausible, False, seen)


def _drop_unused_data_files(source: SourceText, judge: Judge) -> None:
    """Many files name input.txt only for when they run at home. A run without it tells."""
    probe = judge.game.probes()[0]
    with_files = judge.run_anew(probe)
    source.link_data_files(False)
    if judge.run_anew(probe) not in (None, with_files):
        source.link_data_files(True)
        for name, (_, stream) in source.data_files.items():
            source.note(f"Standard {stream}put stood in for {name}, which a judge lacks.")
