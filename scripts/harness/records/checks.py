"""Checks, as `flipdrop check --json` writes them and `flipdrop cluster merge` joins them."""

from dataclasses import dataclass
from pathlib import Path

from harness.records.campaigns import Finding, parse_finding
from harness.records.fields import Field, PositiveCount

FORMAT = "flipdrop-check"
VERSION = 1

PASSED, FAILED, SKIPPED, INCOMPLETE = "passed", "failed", "skipped", "incomplete"


@dataclass(frozen=True)
class Row:
    """One target on one backend. Each field has the name of its key."""

    target: str
    backend: str | None
    status: str
    seconds: float
    cases: int
    runs: int = 0
    note: str = ""

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.target, self.backend)))


@dataclass(frozen=True)
class Check:
    path: Path
    release: str
    status: str
    seed: int
    shards: list[int]
    shard_count: PositiveCount
    seconds: float
    skipped_backends: list[str]
    rows: list[Row]
    findings: list[Finding]

    @property
    def has_failed(self) -> bool:
        statuses = {self.status, *(row.status for row in self.rows)}
        return FAILED in statuses or bool(self.findings)

    @property
    def is_whole(self) -> bool:
        statuses = {row.status for row in self.rows}
        return INCOMPLETE not in {self.status, *statuses} and bool(statuses - {SKIPPED})


def parse_check(record: Field) -> Check:
    record.require_format(FORMAT, "version", VERSION)
    shards = record["shards"].optional(Field.items) or [record["shard"]]
    return record.read(
        Check,
        path=record.path,
        release=record["flipdrop"].text(),
        status=record["status"].choice((PASSED, FAILED, INCOMPLETE)),
        shards=[shard.count() for shard in shards],
        rows=[_row(row) for row in record["targets"].items()],
        findings=[parse_finding(row) for row in record["findings"].items()],
    )


def _row(row: Field) -> Row:
    status = row["status"].choice((PASSED, FAILED, SKIPPED, INCOMPLETE))
    return row.read(Row, status=status, backend=row["backend"].optional(Field.text) or None)
