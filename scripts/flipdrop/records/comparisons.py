"""Comparisons, as `flipdrop compare --json` writes them. docs/reference.md has the format."""

import json
from dataclasses import asdict, dataclass
from enum import Enum

from flipdrop.records.benchmarks import Provenance, parse_build
from flipdrop.records.fields import Field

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
    ratio: float | None = None  # new time over old time
    low: float | None = None
    high: float | None = None
    old_time: float | None = None  # nanoseconds for one item
    new_time: float | None = None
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
    return Comparison(
        date=record["date"].text(),
        old=_side(record["old"]),
        new=_side(record["new"]),
        paired=record["paired"].flag(),
        varies_layout=bool(record["varies_layout"].optional(Field.flag)),
        threshold=record["threshold"].number(),
        confidence=record["confidence"].number(),
        passed=record["passed"].flag(),
        warnings=record["warnings"].texts(),
        benchmarks=[_change(row) for row in record["benchmarks"].items()],
        checks=[_check(row) for row in record["checks"].optional(Field.items) or []],
        found_fault=not record["passed"].flag() if found_fault is None else found_fault,
    )


def _check(row: Field) -> StageResult:
    return StageResult(
        name=row["name"].text(),
        passed=row["passed"].flag(),
        message=row["message"].text(),
        report=row["report"].optional(Field.text) or "",
        is_done=row["is_done"].optional(Field.flag) is not False,
    )


def _side(field: Field) -> Side:
    return Side(field["label"].text(), parse_build(field))


def _change(row: Field) -> Change:
    figures = ("ratio", "low", "high", "old_time", "new_time")
    return Change(
        name=row["name"].text(),
        unit=row["unit"].text(),
        verdict=Verdict(row["verdict"].choice([verdict.value for verdict in Verdict])),
        allowed=row["allowed"].flag(),
        pairs=row["pairs"].count(),
        note=row["note"].text(),
        **{key: row[key].optional(Field.positive) for key in figures},
    )
