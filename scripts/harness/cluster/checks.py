"""Adds up the checks of a job's shards."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from harness.cluster.shards import ShardRun
from harness.cluster.slurm import ranges
from harness.records.checks import FAILED, INCOMPLETE, PASSED, SKIPPED, Row, parse_check
from harness.records.fields import read_json


def add_checks(whole: Sequence[ShardRun]) -> dict[str, object]:
    """A record like theirs, with `shards` in place of `shard`."""
    records = [read_json(shard.result) for shard in whole]
    parts = [parse_check(record) for record in records]
    by_name: dict[tuple[str, str | None], dict[int, Row]] = defaultdict(dict)
    for index, part in enumerate(parts):
        for row in part.rows:
            by_name[row.target, row.backend][index] = row
    rows = [_added(shares, len(parts)) for shares in by_name.values()]
    findings = {
        (row["id"].text(), row["message"].text(), str(row["board"].value)): row.value
        for record in records
        for row in record["findings"].items()
    }
    skipped = (name for part in parts for name in part.skipped_backends)
    return {key: value for key, value in records[0].members().items() if key != "shard"} | {
        "status": _worst({PASSED, *(one.status for one in rows), *(one.status for one in parts)}),
        "shards": [shard.index for shard in whole],
        "seconds": max(part.seconds for part in parts),
        "skipped_backends": list(dict.fromkeys(skipped)),
        "targets": [asdict(row) for row in rows],
        "findings": list(findings.values()),
    }


def _added(shares: dict[int, Row], shard_count: int) -> Row:
    """Each shard has its own part of the cases, so a backend must have run in all of them."""
    rows = list(shares.values())
    statuses = {row.status for row in rows}
    notes = [f"shard {index}: {row.note}" for index, row in shares.items() if row.note][:1]
    ran = {index for index, row in shares.items() if row.status != SKIPPED}
    if 0 < len(ran) < shard_count:
        statuses.add(INCOMPLETE)
        notes.append(f"not run in shard {ranges(set(range(shard_count)) - ran)}")
    return Row(
        target=rows[0].target,
        backend=rows[0].backend,
        status=_worst(statuses),
        seconds=round(sum(row.seconds for row in rows), 3),
        cases=sum(row.cases for row in rows),
        runs=sum(row.runs for row in rows),
        note="; ".join(notes),
    )


def _worst(statuses: set[str]) -> str:
    return min(statuses, key=(FAILED, INCOMPLETE, PASSED, SKIPPED).index)
