"""Which benchmarks two sides have in common."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from flipdrop.compare.worker import Offer
from flipdrop.program import Trouble
from flipdrop.records.comparisons import Change, Verdict
from flipdrop.records.fields import visible


def matches(pattern: str, name: str) -> bool:
    """Whether a glob fits a benchmark's name, with or without its suffix and its backend."""
    workload, *details = name.split("/")
    return any(
        fnmatchcase("/".join([stem, *details[:length]]), pattern)
        for stem in (workload, workload.partition(":")[0])
        for length in range(len(details) + 1)
    )


def is_chosen(name: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(matches(pattern, name) for pattern in patterns)


def require_matches(what: str, patterns: Sequence[str], names: Sequence[str]) -> None:
    for pattern in patterns:
        if not any(matches(pattern, name) for name in names):
            raise Trouble(
                f"{what} '{visible(pattern)}' matches no benchmark of either side; "
                "`flipdrop bench --list` names them"
            )


def match_up(
    old: Mapping[str, Offer], new: Mapping[str, Offer], patterns: Sequence[str]
) -> dict[str, Change | None]:
    """Each chosen benchmark, with its row if that needs no timing."""
    names = list({**new, **old})
    require_matches("the pattern", patterns, names)
    names = [name for name in names if is_chosen(name, patterns)]
    if not any(name in old and name in new for name in names):
        raise Trouble("the two sides have no benchmark in common")
    return {name: _untimed_row(name, old.get(name), new.get(name)) for name in names}


def _untimed_row(name: str, old: Offer | None, new: Offer | None) -> Change | None:
    if old and new:
        if old.workload_version == new.workload_version:
            return None
        note = f"the workload went from version {old.workload_version} to {new.workload_version}"
        return Change(name, new.unit, Verdict.NOT_COMPARABLE, note=note)
    if old:
        return Change(name, old.unit, Verdict.ONLY_OLD)
    assert new
    return Change(name, new.unit, Verdict.ONLY_NEW)


def other_inputs(name: str, unit: str) -> Change:
    return Change(name, unit, Verdict.NOT_COMPARABLE, note="the two sides' inputs differ")


def other_results(name: str, unit: str) -> Change:
    note = "the same input gave different results; `flipdrop check` tells which side is wrong"
    return Change(name, unit, Verdict.DIFFERENT_RESULTS, note=note)
