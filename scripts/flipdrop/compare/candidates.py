"""Two candidate files as the sides of `flipdrop compare`."""

from dataclasses import replace

from flipdrop.candidate.checking import require_right
from flipdrop.candidate.files import has_candidate_suffix
from flipdrop.candidate.loading import load_candidate
from flipdrop.compare.outcome import Findings
from flipdrop.compare.paired import compare_programs
from flipdrop.compare.settings import Settings
from flipdrop.compare.worker import Program
from flipdrop.program import HELPERS, Trouble
from flipdrop.records.fields import visible


def compare_candidates(old_name: str, new_name: str, settings: Settings) -> Findings:
    names = (old_name, new_name)
    if not all(map(has_candidate_suffix, names)):
        other, candidate = map(visible, sorted(names, key=has_candidate_suffix))
        raise Trouble(f"{candidate} is a candidate and {other} is not; give two of one kind")
    old, new = candidates = [load_candidate([name]) for name in names]
    if set(old.operations).isdisjoint(new.operations):
        raise Trouble(f"{old.label} and {new.label} have no function in common")
    for each in candidates:
        require_right(each)

    bench = [str(HELPERS / "flipdrop-bench")]
    return compare_programs(
        Program(old_name, bench, old.environment()),
        Program(new_name, bench, new.environment()),
        replace(settings, backend=settings.backend or ["candidate"]),
    )
