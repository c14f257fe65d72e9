"""Builds and checks the candidate, and then becomes the compiled `bench`."""

from harness import children
from harness.candidate.checking import require_right
from harness.candidate.loading import build_candidate
from harness.candidate.options import split_arguments
from harness.program import HELPERS


def main(arguments: list[str]) -> int:
    program = HELPERS / "flipdrop-bench"
    project, _, rest = split_arguments(program, arguments, takes_sanitize=False)
    if not project:
        children.become([program, *rest])
    candidate = build_candidate(project)
    if "--list" not in rest:
        require_right(candidate)
    children.become([program, *rest], candidate.environment())
