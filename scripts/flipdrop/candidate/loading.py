"""A candidate that is built, and how programs are told of it."""

import functools
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flipdrop import children
from flipdrop.candidate import toolchain
from flipdrop.candidate.files import File, classify, label
from flipdrop.candidate.module import build_module
from flipdrop.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, HELPERS, Finding, Trouble

_CHECK = HELPERS / "flipdrop-check"


@dataclass(frozen=True)
class Candidate:
    files: Sequence[File]
    folder: Path  # of the module that is built for timing

    @property
    def label(self) -> str:
        return label(self.files)

    @functools.cached_property
    def operations(self) -> list[str]:
        return list_operations([], self.environment())

    @functools.cached_property
    def written_operations(self) -> list[str]:
        """Those that are not derived."""
        return list_operations(["--written"], self.environment())

    def environment(self) -> dict[str, str]:
        """Has a program of the harness load the candidate."""
        return _environment(self.files, self.folder, [])

    def instrumented_environment(self, fuzzer: str, sanitize: str) -> dict[str, str]:
        """Likewise, for the programs that were built for `fuzzer`."""
        folder = build_module(self.files, toolchain.for_fuzzing(fuzzer, sanitize), inlined=False)
        return _environment(self.files, folder, ["--sanitize", sanitize])


def load_candidate(names: Sequence[str]) -> Candidate:
    files = classify(names)
    return Candidate(files, build_module(files, toolchain.for_timing(), inlined=True))


def run_check(
    arguments: Sequence[str], variables: Mapping[str, str], check: Path = _CHECK
) -> children.Done:
    """Its status is EXIT_WELL or EXIT_FINDING."""
    statuses = EXIT_WELL, EXIT_FINDING, EXIT_TROUBLE
    done = children.run([check, *arguments], env=variables, accept=statuses)
    if done.status == EXIT_TROUBLE:
        raise Trouble(_complaint(done))
    return done


def list_operations(
    options: Sequence[str], variables: Mapping[str, str], check: Path = _CHECK
) -> list[str]:
    """This starts the candidate, and raises Finding if that crashes or hangs."""
    done = run_check(["--list", *options], variables, check)
    if done.status != EXIT_WELL:
        raise Finding(_complaint(done))
    return done.output.split()


def _complaint(done: children.Done) -> str:
    return done.errors.strip().removeprefix("flipdrop: ")


def _environment(files: Sequence[File], folder: Path, options: list[str]) -> dict[str, str]:
    named = [word for file in files for word in ("--candidate", os.path.abspath(file.name))]
    given = [name for name in toolchain.VARIABLES if os.environ.get(name)]
    return {
        "FLIPDROP_CANDIDATE": str(folder),
        "FLIPDROP_CANDIDATE_LABEL": label(files),
        "FLIPDROP_CANDIDATE_VARIABLES": "".join(
            f"{name}={shlex.quote(os.environ[name])} " for name in given
        ),
        "FLIPDROP_CANDIDATE_OPTIONS": " " + shlex.join([*named, *options]),
    }
