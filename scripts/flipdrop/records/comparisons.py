"""Comparisons, as `flipdrop compare --json` writes them. docs/benchmarking.md has the format."""

import json
from dataclasses import asdict, dataclass
from enum import Enum

from flipdrop.records.benchmarks import Build, parse_build
from flipdrop.records.fields import Field

FORMAT = "flipdrop-comparison"
VERSION = 1


class Verdict(str, Enum):
    DIFFERENT_RESULTS = "different-results"
    SLOWER = "slower"
    INCONCLUSIVE = "inconclusive"
    FASTER = "faster"
    UNCHANGED = "unchanged"
    NOT_COMPARABLE = "not-comparable"
    ONLY_OLD = "only-old"
    ONLY_NEW = "only-new"


@dataclass(frozen=True)
class Side:
    label: str
    build: Build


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
    def is_unjudged(self) -> bool:
        """Whether a slowdown could hide behind its verdict."""
        return self.verdict in (Verdict.INCONCLUSIVE, Verdict.NOT_COMPARABLE, Verdict.ONLY_OLD)


@dataclass(frozen=True)
class Check:
    """A test of correctness that `regress` ran. Each field has the name of its key."""

    name: str
    passed: bool
    message: str


@dataclass(frozen=True)
class Comparison:
    date: str
    old: Side
    new: Side
    paired: bool
    threshold: float  # in percent
    confidence: float
    passed: bool
    warnings: list[str]
    benchmarks: list[Change]
    checks: list[Check]

    @property
    def is_void(self) -> bool:
        """Whether it compared nothing, and found nothing else."""
        compared = any(change.was_compared for change in self.benchmarks)
        return not compared and all(check.passed for check in self.checks)


def comparison_json(comparison: Comparison) -> str:
    record = {"format": FORMAT, "format_version": VERSION, **asdict(comparison)}
    for key, side in (("old", comparison.old), ("new", comparison.new)):
        record[key] = {"label": side.label, **asdict(side.build)}
    return json.dumps(record, indent=1, allow_nan=False) + "\n"


def parse_comparison(record: Field) -> Comparison:
    record.require_format(FORMAT, "format_version", VERSION)
    return Comparison(
        date=record["date"].text(),
        old=_side(record["old"]),
        new=_side(record["new"]),
        paired=record["paired"].flag(),
        threshold=record["threshold"].number(),
        confidence=record["confidence"].number(),
        passed=record["passed"].flag(),
        warnings=record["warnings"].texts(),
        benchmarks=[_change(row) for row in record["benchmarks"].items()],
        checks=[
            Check(row["name"].text(), row["passed"].flag(), row["message"].text())
            for row in record["checks"].optional(Field.items) or []
        ],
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
