"""A candidate in the instrumented programs."""

import os
from collections.abc import Sequence
from dataclasses import replace

from flipdrop.candidate.loading import Candidate, load_candidate, start_once
from flipdrop.fuzz import programs


def adopt_candidate(names: Sequence[str]) -> Candidate:
    """From here on, flipdrop's programs count it among their backends."""
    candidate = load_candidate(names)
    os.environ.update(candidate.environment())
    return candidate


def instrumented_with(candidate: Candidate, kind: str, sanitize: str | None) -> programs.Build:
    programs.require_fuzzer(kind)
    # The candidate goes first, since it is quicker to build and likelier to fail.
    variables = candidate.instrumented_environment(kind, sanitize or "all")
    # The program around it has its sanitizers regardless. AFL++ never looks for leaks.
    if sanitize == "none" and kind == "libfuzzer":
        variables["LSAN_OPTIONS"] = "detect_leaks=0"
    # In AFL++'s build of `check`, which only replays, the module comes too late for coverage.
    if kind == "afl":
        variables["AFL_IGNORE_PROBLEMS"] = "1"
        variables["LD_BIND_LAZY"] = "1"  # or afl-fuzz has every symbol resolved at the start
    build = replace(programs.instrumented(kind), variables=variables)
    advice = (
        "\nThat is its instrumented build, which keeps even the code that nothing calls. "
        "Name the file that defines an undefined symbol with one more --candidate."
    )
    start_once([build.check, "--list"], candidate.files, variables, advice=advice)
    return build
