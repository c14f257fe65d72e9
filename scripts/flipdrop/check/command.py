"""Builds the candidate, and then becomes the compiled `check`."""

from flipdrop import children
from flipdrop.candidate.loading import build_candidate
from flipdrop.candidate.options import split_arguments
from flipdrop.fuzz.candidates import instrumented_with
from flipdrop.program import HELPERS


def main(arguments: list[str]) -> int:
    program = HELPERS / "flipdrop-check"
    project, ours, rest = split_arguments(program, arguments, takes_sanitize=True)
    candidate = build_candidate(project)
    if not ours.sanitize:
        children.become([program, *rest], candidate.environment())
    build = instrumented_with(candidate, "libfuzzer", ours.sanitize)
    children.become([build.check, *rest], build.variables)
