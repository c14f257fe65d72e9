"""Which benchmarks of two sides are set against each other."""

from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from harness.compare.settings import GateOptions
from harness.program import Trouble, is_declared
from harness.records.benchmarks import CEILING, REFERENCE
from harness.records.comparisons import Change, Verdict
from harness.records.fields import visible

AUTO = "auto"


class Offer(NamedTuple):
    workload: str
    workload_version: int
    unit: str


class Catalogue(NamedTuple):
    """What one side has."""

    offers: Mapping[str, Offer]  # by the benchmark's name
    skipped: Mapping[str, str]  # the reason, likewise
    best: Mapping[str, str]  # by workload, the benchmark that its users get
    variants: Collection[str] = ()  # of a project, whether or not they run here


class Match(NamedTuple):
    """A row that needs figures, with the benchmark that each side gives it."""

    name: str
    unit: str
    old: str
    new: str

    @property
    def note(self) -> str:
        if self.name == self.old:
            return ""
        old, new = map(backend_of, (self.old, self.new))
        return f"each side's best, which is {old} on the old and {new} on the new"

    def other_inputs(self, cause: str = "the two sides' inputs differ") -> Change:
        return Change(self.name, self.unit, Verdict.NOT_COMPARABLE, note=cause)

    def other_results(self, cause: str = "`flipdrop check` tells which side is wrong") -> Change:
        note = f"the same input gave different results; {cause}"
        return Change(self.name, self.unit, Verdict.DIFFERENT_RESULTS, note=note)


def backend_of(name: str) -> str:
    return name.partition("/")[2].partition("/")[0]


def rivals(offers: Mapping[str, Offer]) -> dict[str, list[str]]:
    """By workload and in the order given, the benchmarks that could be a side's best."""
    found: dict[str, list[str]] = {}
    for name, offer in offers.items():
        is_sweep = name.count("/") > 1
        if not is_sweep and backend_of(name) not in (REFERENCE, CEILING):
            found.setdefault(offer.workload, []).append(name)
    return found


def reshuffled(
    old: Mapping[str, Offer], new: Mapping[str, Offer], *, all_are_users: bool = False
) -> list[str]:
    """The workloads for which the user's code has gained, lost or renamed an implementation:
    a pair's fast function, or a variant."""
    before, after = rivals(old), rivals(new)
    common = (name for name in after if name in before and (all_are_users or is_declared(name)))
    return [workload for workload in common if set(before[workload]) != set(after[workload])]


def matches(pattern: str, name: str) -> bool:
    """Whether a glob fits a benchmark's name, with or without its suffix and its backend."""
    workload, *details = name.split("/")
    return any(
        fnmatchcase("/".join([stem, *details[:length]]), pattern)
        for stem in (workload, workload.partition(":")[0])
        for length in range(len(details) + 1)
    )


def names_variant(pattern: str, variant: str) -> bool:
    """As in `wide` and `*/wide`, or `*/*-wide` for a pair's functions."""
    backend = pattern.rpartition("/")[2]
    is_spelt_out = backend == variant or backend.endswith(f"-{variant}")
    return is_spelt_out or fnmatchcase(variant, pattern.removeprefix("*/"))


def is_chosen(name: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(matches(pattern, name) for pattern in patterns)


def match_up(old: Catalogue, new: Catalogue, settings: GateOptions) -> list[Match | Change]:
    """The chosen rows. Those that need no figures are settled already."""
    rows = {name: (name, name) for name in {**new.offers, **old.offers}}
    autos = {
        f"{workload}/{AUTO}": (old.best[workload], best)
        for workload, best in new.best.items()
        if workload in old.best
    }
    _require_matches("the pattern", settings.patterns, [*rows, *autos])
    _require_matches("--allow-change", settings.allow_change, [*rows, *autos])
    # A variant has benchmarks only on the processors that can run it.
    allow = [p for p in settings.allow if not any(names_variant(p, v) for v in new.variants)]
    _require_matches("--allow", allow, [*rows, *autos])

    rows = {name: rows[name] for name in rows if is_chosen(name, settings.patterns)}
    for name, bests in autos.items():
        if is_chosen(name, settings.patterns) and bests not in rows.values():
            rows[name] = bests
            # One that was offered only because `--backend auto` led to it has not gone missing.
            for best in bests:
                if settings.backend and backend_of(best) not in settings.backend:
                    rows.pop(best, None)
    return [_row(name, *names, old, new) for name, names in rows.items()]


def _require_matches(what: str, patterns: Sequence[str], names: Sequence[str]) -> None:
    for pattern in patterns:
        if not any(matches(pattern, name) for name in names):
            raise Trouble(
                f"{what} '{visible(pattern)}' matches no benchmark of either side; "
                "`flipdrop bench --list` names them"
            )


def _row(name: str, old_name: str, new_name: str, old: Catalogue, new: Catalogue) -> Match | Change:
    if new_name not in new.offers:
        return Change(name, old.offers[old_name].unit, Verdict.ONLY_OLD, note=_excuse(new, name))
    after = new.offers[new_name]
    if old_name not in old.offers:
        return Change(name, after.unit, Verdict.ONLY_NEW, note=_excuse(old, name))
    match = Match(name, after.unit, old_name, new_name)
    was, now = old.offers[old_name].workload_version, after.workload_version
    if was != now:
        return match.other_inputs(f"the workload went from version {was} to {now}")
    return match


def _excuse(side: Catalogue, name: str) -> str:
    return f"the other side skips it: {side.skipped[name]}" if name in side.skipped else ""
