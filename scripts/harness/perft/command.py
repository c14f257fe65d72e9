"""Builds the candidate, and then becomes the compiled `perft`."""

from harness import children
from harness.candidate.loading import CHECK, build_candidate
from harness.candidate.options import split_arguments
from harness.fuzz.candidates import instrumented_with

_MODE = ["--perft"]


def main(arguments: list[str]) -> int:
    project, ours, rest = split_arguments(CHECK, arguments, takes_sanitize=True, mode=_MODE)
    if not project:
        children.become([CHECK, *_MODE, *rest])
    candidate = build_candidate(project)
    if not ours.sanitize:
        children.become([CHECK, *_MODE, *rest], candidate.environment())
    build = instrumented_with(candidate, "libfuzzer", ours.sanitize)
    children.become([build.check, *_MODE, *rest], build.variables)
