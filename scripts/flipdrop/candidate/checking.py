"""Runs `check` on a candidate: before anything is derived from it, and before it is timed."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple, TextIO

from flipdrop.candidate.fuzzing import instrumented_with
from flipdrop.candidate.loading import Candidate
from flipdrop.program import EXIT_FINDING, EXIT_WELL, HELPERS, Finding, Trouble

# An input takes milliseconds, and a hang is met again and again as it is shrunk.
CHECK_OPTIONS = ("--time-limit", "10")


class Checker(NamedTuple):
    """A build of `check`, and the variables that give it a module to match."""

    program: str
    environment: dict[str, str]


def plain_checker(candidate: Candidate) -> Checker:
    return Checker(str(HELPERS / "flipdrop-check"), candidate.environment())


def sanitized_checker(candidate: Candidate, sanitize: str) -> Checker:
    build = instrumented_with(candidate, "libfuzzer", sanitize)
    return Checker(str(build.check), dict(build.variables))


def passes(checker: Checker, arguments: Sequence[str], failures: TextIO) -> bool:
    """Says nothing unless the check fails."""
    done = subprocess.run(
        [checker.program, *CHECK_OPTIONS, *arguments], env={**os.environ, **checker.environment},
        stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
    )
    if done.returncode not in (EXIT_WELL, EXIT_FINDING):
        said = done.stderr.rstrip().removeprefix("flipdrop: ")
        raise Trouble(said or f"check ended with status {done.returncode}")
    if done.returncode == EXIT_FINDING:
        print(done.stdout, end="", file=failures, flush=True)
    return done.returncode == EXIT_WELL


def require_right(candidate: Candidate) -> None:
    """A benchmark's own input would miss a rare fault, and so reward a wrong shortcut."""
    print(f"Checking {candidate.label} before timing it.", file=sys.stderr)
    if not passes(plain_checker(candidate), candidate.written_operations, sys.stderr):
        raise Finding(f"{candidate.label} fails its check, so nothing was timed")
