"""`flipdrop check` and `flipdrop bench`, when they are given --candidate."""

import argparse
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn

from flipdrop.candidate import checking
from flipdrop.candidate.loading import START_SECONDS, load_candidate
from flipdrop.candidate.options import add_candidate_option, add_sanitize_option
from flipdrop.fuzz.programs import shipped_corpus
from flipdrop.program import EXIT_FINDING, HELPERS, Trouble, positive_number

_WITHOUT_VALUE = ("--list", "--help", "-h")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Trouble(message)


def main(arguments: list[str]) -> int:
    """Takes out our options. The others are the compiled command's to judge."""
    name, *arguments = arguments
    program = str(HELPERS / f"flipdrop-{name}")
    if "--help" in arguments or "-h" in arguments:
        _become(program, ["--help"], {})
    parser = _Parser(add_help=False, allow_abbrev=False)
    add_candidate_option(parser)
    if name == "check":
        add_sanitize_option(parser)
        parser.add_argument("--time-limit", type=positive_number)
        return _check(*parser.parse_known_args(arguments))

    ours, rest = parser.parse_known_args(arguments)
    candidate = load_candidate(ours.candidate)
    if "--list" not in rest:
        checking.require_right(candidate)
    _become(program, rest, candidate.environment())


def _check(ours: argparse.Namespace, rest: list[str]) -> int:
    candidate = load_candidate(ours.candidate, ours.time_limit or START_SECONDS)
    checker = checking.plain_checker(candidate)
    if ours.sanitize:
        checker = checking.sanitized_checker(candidate, ours.sanitize)
        rest = ["--corpus", str(shipped_corpus()), *rest]  # that build has none beside it
    if ours.time_limit:
        rest = ["--time-limit", repr(ours.time_limit), *rest]

    if not _names_targets(rest):
        # One fault in flips would otherwise be reported five times over.
        written = candidate.written_operations
        derives = len(written) < len(candidate.operations) and "--list" not in rest
        if derives and not checking.passes(checker, [*written, *rest], sys.stdout):
            print("What is derived from moves and flips was not run.")
            return EXIT_FINDING
        rest = [*candidate.operations, *rest]
    _become(checker.program, [*checking.CHECK_OPTIONS, *rest], checker.environment)


def _names_targets(arguments: Sequence[str]) -> bool:
    words = iter(arguments)
    for word in words:
        if word == "--" or not word.startswith("-"):
            return True
        if word not in _WITHOUT_VALUE and "=" not in word:
            next(words, None)
    return False


def _become(program: str, arguments: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    sys.stdout.flush()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(program, [program, *arguments], {**os.environ, **environment})
