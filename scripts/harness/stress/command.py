"""The command line of `flipdrop stress`."""

import argparse
import re
import shlex
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from harness.candidate.toolchain import SANITIZERS
from harness.children import scratch_folder
from harness.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL
from harness.program import duration, new_parser, whole_number, write_output
from harness.stress import hints, report, solutions
from harness.stress.blocks import Blocks
from harness.stress.game import Game
from harness.stress.given import GivenCases
from harness.stress.languages.language import Language
from harness.stress.othello import Othello
from harness.stress.runner import Runner
from harness.stress.trial import Trial
from harness.stress.verdicts import CompileError

_GAMES: dict[str, type[Game]] = {"blocks": Blocks, "othello": Othello}
_DESCRIPTION = """\
Finds the smallest input on which a solution of a contest problem fails: blocks
(Programmers 42894) or othello (Baekjoon 15671). SOURCE is Python, C, C++, Java or
JavaScript. COMMAND is any program that reads the input and prints the answer.
The code runs with your own rights, not in a sandbox."""
_EXAMPLES = """\
  flipdrop stress blocks solution.py --save board.json
  flipdrop stress blocks solution.py --input board.json
  flipdrop stress othello Main.java --time 60 --seed 7
  flipdrop stress othello -- ruby main.rb"""


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    game = _GAMES[options.game](options.seed)
    with scratch_folder("flipdrop-stress-") as scratch, closing(Runner(scratch)) as runner:
        given = GivenCases(game, options.input, scratch) if options.input else None
        return _stress(options, game, given, runner)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = new_parser("stress", _DESCRIPTION, _EXAMPLES)
    parser.usage = "%(prog)s blocks|othello [OPTION...] SOURCE|-- COMMAND..."
    add = parser.add_argument
    add("game", choices=_GAMES, metavar="blocks|othello", help="the problem")
    add("source", nargs="?", type=Path, metavar="SOURCE", help="the solution's file")
    add_seconds = partial(add, type=duration, metavar="SECONDS")
    add_seconds("--time", default=10, help="how long to search (default 10)")
    add_seconds("--time-limit", help="time limit for one case (default: the judge's)")
    add("--save", type=Path, metavar="FILE", help="write the failing input")
    add("--input", metavar="FILE", help="try this input alone; - is standard input")
    add("--sanitize", choices=SANITIZERS, default="all",
        help="what also counts as a fault in C and C++: memory errors and undefined behaviour "
             "(all, the default), memory errors alone (address), or neither")
    add("--seed", type=whole_number, default=0, metavar="S", help="random seed (default 0)")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_intermixed_args(arguments[:split])
    options.command = arguments[split + 1 :]
    if (options.source is None) == (not options.command):
        parser.error("give either a SOURCE or -- COMMAND")
    for word in {"--time", "--time-limit", "--save", "--seed"}.intersection(options.command):
        print(f"{word} comes after --, so it goes to the command.", file=sys.stderr)
    return options


def _stress(
    options: argparse.Namespace, game: Game, given: GivenCases | None, runner: Runner
) -> int:
    language = solutions.open_source(options.source, game, runner) if options.source else None
    others = [other(options.seed) for other in _GAMES.values() if other.name != game.name]
    time_limit = game.time_limit
    if language:
        language.sanitizers = language.sanitizers and SANITIZERS[options.sanitize]
        try:
            program, seen = solutions.build(language, game, runner)
        except CompileError as error:
            if not re.search(r":\d+: error: ", str(error)):  # about a line of the source
                language.check_tools()
            hint = hints.about_compile_error(language, others)
            _print(report.compile_error(str(options.source), str(error), hint), language)
            return EXIT_FINDING
        time_limit = game.time_limits_by_language.get(language.name, time_limit)
        subject = str(options.source)
        form = "a function solution(board)" if program.is_function else "a whole program"
        print(f"Testing {subject} as {form} in {language.name}.", file=sys.stderr)
    else:
        program, seen = solutions.from_command(options.command), None
        subject = shlex.join(options.command)
    time_limit = options.time_limit or time_limit
    trial = Trial(game, runner, program, language, given, options.time, time_limit)
    result = trial.run(seen)
    text = report.verdict(subject, trial, result, hints.about_failure(trial, result, others))
    if not given:
        text += f"\nseed: {options.seed}\n"
    _print(text, language, *result.notes)
    if result.failure and options.save:
        write_output(options.save, game.saved(result.failure.case.rows))
        print(f"Saved the input; retry it with --input {options.save}", file=sys.stderr)
    return EXIT_FINDING if result.failure else EXIT_TROUBLE if result.is_inconclusive else EXIT_WELL


def _print(text: str, language: Language | None, *notes: str) -> None:
    notes = (*language.source.notes, *notes) if language else notes
    print(text + "".join(f"note: {note}\n" for note in notes), end="", flush=True)
