"""Joins the results of a whole set of shards."""

import json
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from flipdrop.cluster import shards
from flipdrop.cluster.shards import Shard
from flipdrop.program import EXIT_FINDING, EXIT_WELL, Trouble, wants_colour
from flipdrop.records.campaigns import (
    RECORD_NAME, load_campaign, parse_campaign, read_campaign_record,
)
from flipdrop.records.fields import BadFile
from flipdrop.report import campaigns, terminal

# A line of perft or of a summary: any label, then a count.
_COUNT_LINE = re.compile(rb"(|.*\s)(\d+)")


def merge(whole: Sequence[Shard], out: Path | None) -> int:
    if whole[0].job.runs(shards.FUZZ):
        if out is None:
            raise Trouble("give --out DIR for the merged campaign")
        with _staged(out) as folder:
            _unite_campaigns(whole, folder)
        campaign = load_campaign(out)
        print(terminal.render([campaigns.section(campaign)], wants_colour(sys.stdout)), end="")
        return EXIT_FINDING if campaign.findings else EXIT_WELL
    if out is None:
        if sys.stdout.isatty() and any(b"\0" in _head(shard) for shard in whole):
            raise Trouble("plies are binary; give --out FILE, or redirect the output")
        _join_outputs(whole, sys.stdout.buffer)
    else:
        with _staged(out) as path, open(path, "wb") as output:
            _join_outputs(whole, output)
    return EXIT_WELL


@contextmanager
def _staged(out: Path) -> Iterator[Path]:
    """A path to fill, which becomes `out` only when it is whole."""
    if os.path.lexists(out):
        raise BadFile(out, "it exists already; give --out a new name")
    staging = out.with_name(f".{out.name}.{os.getpid()}.partial")
    try:
        staging.mkdir()
        yield staging / "merged"
        (staging / "merged").rename(out)
    except OSError as error:
        raise BadFile(out, error.strerror or str(error)) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _head(shard: Shard) -> bytes:
    with open(shard.result, "rb") as file:
        return file.read(32)


def _join_outputs(whole: Sequence[Shard], output: IO[bytes]) -> None:
    if whole[0].job.runs(shards.PERFT) or _head(whole[0]).startswith(b"games: "):
        output.write(_added(whole))
        return
    for shard in whole:
        with open(shard.result, "rb") as part:
            shutil.copyfileobj(part, output)


def _added(whole: Sequence[Shard]) -> bytes:
    totals: Counter[bytes] = Counter()
    for shard in whole:
        counts = dict(_counts(shard.result))
        if not counts or (totals and list(counts) != list(totals)):
            raise BadFile(shard.result, "it does not have the lines that the other shards have")
        totals.update(counts)
    return b"".join(b"%s%d\n" % line for line in totals.items())


def _counts(path: Path) -> Iterator[tuple[bytes, int]]:
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        match = _COUNT_LINE.fullmatch(line)
        if match is None:
            raise BadFile(path, f"line {number} does not end in a count")
        yield match[1], int(match[2])


def _unite_campaigns(whole: Sequence[Shard], folder: Path) -> None:
    folder.mkdir()
    # Backwards, so that the first shard to find something supplies its files and its record.
    for shard in reversed(whole):
        for name in shards.campaign_files(shard.result):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(shard.result / name, folder / name)
    (folder / RECORD_NAME).write_text(json.dumps(_united_record(whole), indent=1) + "\n")


def _united_record(whole: Sequence[Shard]) -> dict[str, object]:
    """Rows are copied as they stand, with any keys that a later release has added."""
    records = [read_campaign_record(shard.result) for shard in whole]
    parts = [parse_campaign(record) for record in records]
    findings: dict[str, object] = {}
    for record in records:
        for row in record["findings"].items():
            findings.setdefault(row["id"].text(), row.value)
    assert isinstance(records[0].value, dict)
    return records[0].value | {
        "started": min(part.started for part in parts),
        "seconds": max(part.seconds for part in parts),
        "shards": [shard.index for shard in whole],
        "backends": list(dict.fromkeys(name for part in parts for name in part.backends)),
        "targets": [row.value for record in records for row in record["targets"].items()],
        "findings": list(findings.values()),
    }
