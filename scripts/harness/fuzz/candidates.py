"""A candidate in the instrumented programs."""

import os
from dataclasses import replace

from harness import children
from harness.builds import SOURCES, build_tree, read_source
from harness.candidate.loading import Candidate, build_candidate, list_operations
from harness.candidate.project import Project
from harness.fuzz import programs
from harness.program import EXIT_WELL, HELPERS, Trouble


def adopt_candidate(project: Project) -> Candidate:
    """From here on, flipdrop's programs count it among their backends."""
    candidate = build_candidate(project)
    os.environ.update(candidate.environment())
    return candidate


def instrumented_with(candidate: Candidate, kind: str, sanitize: str | None) -> programs.Build:
    programs.require_fuzzer(kind)
    variables = candidate.instrumented_environment(kind, sanitize or "all")
    variables["FLIPDROP_SHIPPED_CORPUS"] = str(programs.shipped_corpus())
    # The program around it has its sanitizers regardless. AFL++ never looks for leaks.
    if sanitize == "none" and kind == "libfuzzer":
        variables["LSAN_OPTIONS"] = "detect_leaks=0"
    # In AFL++'s build of `check`, which only replays, the module comes too late for coverage.
    if kind == "afl":
        variables["AFL_IGNORE_PROBLEMS"] = "1"
        variables["LD_BIND_LAZY"] = "1"  # or afl-fuzz has every symbol resolved at the start
    build = _link_programs(kind)
    _require_sanitizer_to_start(build)
    list_operations([], variables, build.check)
    return replace(build, variables=variables)


def _link_programs(kind: str) -> programs.Build:
    files = {"Makefile": SOURCES / "fuzz/candidate.mk", "harness.a": HELPERS / "harness.a"}
    sources = {name: read_source(path) for name, path in files.items()}
    what = f"the {programs.TITLES[kind]} programs for candidates"
    return programs.Build(build_tree(what, sources, [f"with-{kind}"], {"FOR": "candidates"}), kind)


def _require_sanitizer_to_start(build: programs.Build) -> None:
    """`--help` runs none of the user's code, so that code is not to blame if this fails."""
    done = children.run([build.check, "--help"], accept=children.ANY_STATUS)
    if done.status != EXIT_WELL:
        raise Trouble(
            "the sanitizers cannot start here, even with no candidate. They reserve terabytes of "
            "address space, which `ulimit -v` forbids. "
            f"The program {children.describe(done.status)}:\n{done.errors.rstrip()}"
        )
