"""Runs `check` on a candidate before it is timed."""

import sys

from harness.candidate.loading import Candidate, run_check
from harness.program import EXIT_WELL, CodeAtFault

# Enough for tens of millions of cases, and short beside a benchmark.
_BULK_SECONDS = "0.5"


def require_right(candidate: Candidate) -> None:
    """A benchmark's own input would miss a rare fault, and so reward a wrong shortcut."""
    print(f"Checking {candidate.label} before timing it.", file=sys.stderr)
    done = run_check(["--written", "--time", _BULK_SECONDS], candidate.environment())
    if done.status != EXIT_WELL:
        print(done.output + done.errors, end="", file=sys.stderr)
        raise CodeAtFault(f"{candidate.label} fails its check, so nothing was timed")
