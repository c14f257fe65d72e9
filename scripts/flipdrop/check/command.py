"""Builds the candidate, and then becomes the compiled `check`."""

from flipdrop import children
from flipdrop.candidate.loading import load_candidate
from flipdrop.candidate.options import split_arguments
from flipdrop.fuzz.candidates import instrumented_with
from flipdrop.fuzz.programs import shipped_corpus
from flipdrop.program import HELPERS


def main(arguments: list[str]) -> int:
    program = HELPERS / "flipdrop-check"
    ours, rest = split_arguments(program, arguments, takes_sanitize=True)
    candidate = load_candidate(ours.candidate)
    if not ours.sanitize:
        children.become([program, *rest], candidate.environment())
    build = instrumented_with(candidate, "libfuzzer", ours.sanitize)
    # That build has no corpus beside it. The user's own --corpus comes later, and wins.
    children.become([build.check, "--corpus", shipped_corpus(), *rest], build.variables)
