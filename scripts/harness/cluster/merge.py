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

from harness.cluster import shards
from harness.cluster.campaigns import unite_campaigns
from harness.cluster.checks import add_checks
from harness.cluster.shards import ShardRun
from harness.program import EXIT_WELL, Trouble, wants_colour
from harness.records.campaigns import load_campaign
from harness.records.checks import parse_check
from harness.records.fields import BadFile, Field
from harness.report import campaigns, checks, terminal
from harness.report.document import Section, exit_status

# A line of perft or of a summary: any label, then a count.
_COUNT_LINE = re.compile(rb"(|.*\s)(\d+)")


def merge(whole: Sequence[ShardRun], out: Path | None) -> int:
    if whole[0].job.runs(shards.FUZZ):
        if out is None:
            raise Trouble("give --out DIR for the merged campaign")
        with _staged(out) as folder:
            unite_campaigns(whole, folder)
        return _show(campaigns.section(load_campaign(out)))
    if whole[0].job.runs(shards.CHECK):
        record = add_checks(whole)
        if out:
            with _staged(out) as path:
                path.write_text(json.dumps(record, indent=1) + "\n")
        return _show(checks.section(parse_check(Field(out or whole[0].folder.parent, "", record))))
    if out is None:
        if sys.stdout.isatty() and any(b"\0" in _head(shard) for shard in whole):
            raise Trouble("plies are binary; give --out FILE, or redirect the output")
        _join_outputs(whole, sys.stdout.buffer)
    else:
        with _staged(out) as path, open(path, "wb") as output:
            _join_outputs(whole, output)
    return EXIT_WELL


def _show(section: Section) -> int:
    print(terminal.render([section], wants_colour(sys.stdout)), end="")
    return exit_status([section])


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


def _head(shard: ShardRun) -> bytes:
    with open(shard.result, "rb") as file:
        return file.read(32)


def _join_outputs(whole: Sequence[ShardRun], output: IO[bytes]) -> None:
    if whole[0].job.runs(shards.PERFT) or _head(whole[0]).startswith(b"games: "):
        output.write(_added(whole))
        return
    for shard in whole:
        with open(shard.result, "rb") as part:
            shutil.copyfileobj(part, output)


def _added(whole: Sequence[ShardRun]) -> bytes:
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
