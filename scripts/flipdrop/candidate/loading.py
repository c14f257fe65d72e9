"""A candidate that is built and known to start, and how programs are told of it."""

import os
import shlex
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flipdrop.candidate import toolchain
from flipdrop.candidate.files import File, classify, label
from flipdrop.candidate.module import build_module
from flipdrop.program import HELPERS, Finding, Trouble

START_SECONDS = 30.0
_SHOWN_LINES = 80


@dataclass(frozen=True)
class Candidate:
    files: Sequence[File]
    folder: Path  # of the module that is built for timing
    operations: Sequence[str]

    @property
    def label(self) -> str:
        return label(self.files)

    @property
    def written_operations(self) -> list[str]:
        """Those that are not derived."""
        return [name for name in self.operations if name.endswith(("moves", "flips", "solve"))]

    def environment(self) -> dict[str, str]:
        """Has a program of the harness load the candidate."""
        return _environment(self.files, self.folder, [])

    def instrumented_environment(self, fuzzer: str, sanitize: str) -> dict[str, str]:
        """Likewise, for the programs that were built for `fuzzer`."""
        folder = build_module(self.files, toolchain.for_fuzzing(fuzzer, sanitize), inlined=False)
        return _environment(self.files, folder, ["--sanitize", sanitize])


def load_candidate(names: Sequence[str], start_seconds: float = START_SECONDS) -> Candidate:
    files = classify(names)
    folder = build_module(files, toolchain.for_timing(), inlined=True)
    variables = _environment(files, folder, [])
    operations = start_once([HELPERS / "flipdrop-probe"], files, variables, start_seconds)
    return Candidate(files, folder, operations)


def _environment(files: Sequence[File], folder: Path, options: list[str]) -> dict[str, str]:
    named = [word for file in files for word in ("--candidate", os.path.abspath(file.name))]
    given = [name for name in toolchain.VARIABLES if os.environ.get(name)]
    return {
        "FLIPDROP_CANDIDATE": str(folder),
        "FLIPDROP_CANDIDATE_VARIABLES": "".join(
            f"{name}={shlex.quote(os.environ[name])} " for name in given
        ),
        "FLIPDROP_CANDIDATE_OPTIONS": " " + shlex.join([*named, *options]),
    }


def start_once(
    command: Sequence[str | Path],
    files: Sequence[File],
    variables: Mapping[str, str],
    seconds: float = START_SECONDS,
    advice: str = "",
) -> list[str]:
    """Runs a command that only loads the candidate and lists what it offers, so that a failure
    can have no other cause. `advice` goes with a failure to load."""
    starting = "in candidate_init or a static constructor"
    try:
        done = subprocess.run(
            command, env={**os.environ, **variables},
            stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise Finding(f"{label(files)} hung {starting}: not done after {seconds:g} s") from None
    if done.returncode == 0 and done.stdout:
        return done.stdout.split()

    said = done.stderr.splitlines()[-_SHOWN_LINES:]
    if said and said[-1].startswith("flipdrop: "):
        cause = said[-1].removeprefix("flipdrop: ").rpartition("/module.so: ")[2]
        raise Trouble(f"{label(files)} cannot be loaded: {cause}{advice}")
    event = f"exited with status {done.returncode}"
    if any("Sanitizer: " in line for line in said):
        event = "was stopped by a sanitizer (see --sanitize)"
    elif done.returncode < 0:
        event = f"crashed ({signal.strsignal(-done.returncode)})"
    raise Finding("\n".join([f"{label(files)} {event} {starting}", *said]))
