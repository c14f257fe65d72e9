"""Comparisons, as `flipdrop compare --json` writes them. docs/reference.md has the format."""

import json
from dataclasses import asdict, dataclass
from enum import Enum

from harness.records.benchmarks import Provenance
from harness.records.fields import Field, Positive

FORMAT = "flipdrop-comparison"
VERSION = 1


class Verdict(str, Enum):
    DIFFERENT_RESULTS = "different-results"
    SLOWER = "slower"
    INCONCLUSIVE = "inconclusive"
    CORRECTED = "corrected"  # the results differ because the old side is wrong
    FASTER = "faster"
    UNCHANGED = "unchanged"
    NOT_COMPARABLE = "not-comparable"
    ONLY_OLD = "only-old"
    ONLY_NEW = "only-new"


@dataclass(frozen=True)
class Side:
    label: str
    build: Provenance


@dataclass(frozen=True)
class Change:
    """One benchmark's row. Each field has the name of its key."""

    name: str
    unit: str
    verdict: Verdict
    allowed: bool = False
    ratio: Positive | None = None  # new time over old time
    low: Positive | None = None
    high: Positive | None = None
    old_time: Positive | None = None  # nanoseconds for one item
    new_time: Positive | None = None
    pairs: int = 0
    note: str = ""

    @property
    def was_compared(self) -> bool:
        return self.verdict not in (Verdict.NOT_COMPARABLE, Verdict.ONLY_OLD, Verdict.ONLY_NEW)

    @property
    def is_worse(self) -> bool:
        return self.verdict in (Verdict.DIFFERENT_RESULTS, Verdict.SLOWER)

    @property
    def is_unjudged(self) -> bool:
        """Whether a slowdown could hide behind its verdict."""
        return self.verdict in (Verdict.INCONCLUSIVE, Verdict.NOT_COMPARABLE, Verdict.ONLY_OLD)


@dataclass(frozen=True)
class StageResult:
    """A test of correctness that `regress` ran. Each field has the name of its key."""

    name: str
    passed: bool
    message: str
    report: str = ""  # what it found, or why it could not be done
    is_done: bool = True

    @property
    def has_failed(self) -> bool:
        return self.is_done and not self.passed


@dataclass(frozen=True)
class Comparison:
    date: str
    old: Side
    new: Side
    paired: bool
    varies_layout: bool
    threshold: float  # in percent
    confidence: float
    passed: bool
    warnings: list[str]
    benchmarks: list[Change]
    checks: list[StageResult]
    found_fault: bool  # one that has not passed may only be incomplete

    @property
    def is_void(self) -> bool:
        """Whether it compared nothing, and found nothing else. Code that has been checked may
        lose every benchmark to changes that the user has allowed."""
        if any(row.was_compared or (row.allowed and self.checks) for row in self.benchmarks):
            return False
        return not any(check.has_failed for check in self.checks)

    @property
    def is_whole(self) -> bool:
        return not self.is_void and all(check.is_done for check in self.checks)


def comparison_json(comparison: Comparison) -> str:
    record = {"format": FORMAT, "format_version": VERSION, **asdict(comparison)}
    for key, side in (("old", comparison.old), ("new", comparison.new)):
        record[key] = {"label": side.label, **asdict(side.build)}
    return json.dumps(record, indent=1, allow_nan=False) + "\n"


def parse_comparison(record: Field) -> Comparison:
    record.require_format(FORMAT, "format_version", VERSION)
    found_fault = record["found_fault"].optional(Field.flag)
    return record.read(
        Comparison,
        old=_side(record["old"]),
        new=_side(record["new"]),
        varies_layout=bool(record["varies_layout"].optional(Field.flag)),
        checks=[row.read(StageResult) for row in record["checks"].optional(Field.items) or []],
        found_fault=not record["passed"].flag() if found_fault is None else found_fault,
    )


def _side(field: Field) -> Side:
    return Side(field["label"].text(), field.read(Provenance))
