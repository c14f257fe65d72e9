"""Builds the candidate, and then becomes the compiled `check`."""

from harness.candidate.loading import build_candidate
from harness.candidate.options import split_arguments
from harness.check.documents import run_with_documents
from harness.fuzz.candidates import instrumented_with
from harness.program import HELPERS


def main(arguments: list[str]) -> int:
    program = HELPERS / "flipdrop-check"
    project, ours, rest = split_arguments(program, arguments, takes_sanitize=True)
    if not project:
        return run_with_documents(program, rest, {})
    candidate = build_candidate(project)
    if not ours.sanitize:
        return run_with_documents(program, rest, candidate.environment())
    build = instrumented_with(candidate, "libfuzzer", ours.sanitize)
    return run_with_documents(build.check, rest, build.variables)
