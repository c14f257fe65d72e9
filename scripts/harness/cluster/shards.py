"""A job, and the folder that each of its shards leaves. docs/reference.md has the format."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.program import EXIT_FINDING, EXIT_WELL, FLIPDROP, Trouble, write_atomically
from harness.records.campaigns import RECORD_NAME, Campaign, load_campaign
from harness.records.checks import Check, parse_check
from harness.records.fields import BadFile, Field, read_json, visible

VERSION = 1
SHARD_FORMAT, SHARD_RECORD = "flipdrop-shard", "shard.json"
MOST_SHARDS = 100_000

CHECK, FUZZ, PERFT, GEN = ("check",), ("fuzz",), ("othello", "perft"), ("othello", "gen")
SPLITTABLE = "check, fuzz, othello perft or othello gen"


class _Kind(NamedTuple):
    result: str  # its name in the shard's folder
    option: str | None = None  # that tells the command to write it there
    refused: tuple[str, ...] = ()  # options that make no sense in a shard


_KINDS = {
    CHECK: _Kind("check.json", "--json", ("--junit", "--markdown", "--list", "--input", "--bytes")),
    FUZZ: _Kind("campaign", "--out", ("--input",)),
    PERFT: _Kind("output"),
    GEN: _Kind("output"),
}


@dataclass(frozen=True)
class Job:
    """What all the shards of one whole have in common."""

    command: tuple[str, ...]
    shard_count: int
    release: str  # another one may split the work elsewhere

    def runs(self, kind: tuple[str, ...]) -> bool:
        return self.command[: len(kind)] == kind

    def keys(self) -> dict[str, object]:
        return {"command": self.command, "shard_count": self.shard_count, "flipdrop": self.release}

    def __str__(self) -> str:
        command = visible(shlex.join(self.command))
        return f"`{command}` in {self.shard_count} shards (flipdrop {visible(self.release)})"


@dataclass(frozen=True)
class ShardRun:
    folder: Path
    job: Job
    index: int
    result: Path  # the command's output, its JSON or its campaign folder
    fault: str | None  # why the result cannot be used


def new_job(command: list[str], shard_count: int) -> Job:
    job = Job(tuple(command), shard_count, release())
    if not any(map(job.runs, _KINDS)):
        raise Trouble(f"after --, give one of: {SPLITTABLE}")
    if shard_count > MOST_SHARDS:
        raise Trouble(f"a job can have at most {MOST_SHARDS} shards")
    kind = _kind(job)
    for option in (word.partition("=")[0] for word in command):
        if option in ("--shard", kind.option):
            raise Trouble(f"leave {option} out of the command: each shard gets its own")
        if option in ("--help", "-h", *kind.refused):
            raise Trouble(f"leave {option} out of the command: its result cannot be merged")
    return job


def release() -> str:
    return children.run([FLIPDROP, "--version"]).output.split()[1]


def parse_job(record: Field) -> Job:
    job = Job(
        command=tuple(record["command"].texts()),
        shard_count=parse_shard_count(record),
        release=record["flipdrop"].text(),
    )
    if not any(map(job.runs, _KINDS)) or "\0" in "".join(job.command):
        raise record["command"].is_not("a command that can be split")
    return job


def parse_shard_count(record: Field) -> int:
    if record["shard_count"].positive_count() > MOST_SHARDS:
        raise record["shard_count"].is_not(f"at most {MOST_SHARDS}")
    return record["shard_count"].count()


def shard_folder(job_folder: Path, index: int) -> Path:
    return job_folder / f"shard-{index}"


def _kind(job: Job) -> _Kind:
    return next(kind for words, kind in _KINDS.items() if job.runs(words))


def result_path(folder: Path, job: Job) -> Path:
    return folder / _kind(job).result


def shard_command(folder: Path, job: Job, index: int) -> list[str | Path]:
    option = _kind(job).option
    result = [option, str(result_path(folder, job).absolute())] if option else []
    return [FLIPDROP, *job.command, "--shard", f"{index}/{job.shard_count}", *result]


def shortfall(job: Job, status: int, result: Path) -> str | None:
    """Why a shard that ended with `status` did not do its part. One that makes a finding exits
    with 1 even if it is then interrupted, so its result has the last word."""
    if status != EXIT_WELL and (status != EXIT_FINDING or not _kind(job).option):
        return f"it failed with status {status}"
    if not result.exists():
        return f"its {result.name} is gone, or was never written"
    try:
        if job.runs(FUZZ) and (state := load_campaign(result).status) != "complete":
            return f"its status is {state}"
        return check_shortfall(parse_check(read_json(result))) if job.runs(CHECK) else None
    except BadFile as error:
        return str(error)


def check_shortfall(check: Check) -> str | None:
    return None if check.is_whole or check.has_failed else "its check is incomplete"


def write_shard(folder: Path, job: Job, index: int, status: int | None) -> None:
    """A `status` of None marks a shard that has begun."""
    result = result_path(folder, job)
    done = status is not None and not shortfall(job, status, result)
    record = {"format": SHARD_FORMAT, "version": VERSION, **job.keys(), "shard": index}
    record |= {"status": status, "sha256": _digest(result) if done else None}
    write_atomically(folder / SHARD_RECORD, json.dumps(record, indent=1) + "\n")


def read_shard(folder: Path) -> ShardRun:
    record = read_json(folder / SHARD_RECORD)
    record.require_format(SHARD_FORMAT, "version", VERSION)
    job, index = parse_job(record), record["shard"].count()
    if index >= job.shard_count:
        raise record["shard"].is_not("below shard_count")
    result = result_path(folder, job)
    return ShardRun(folder, job, index, result, _fault(record, job, result))


def is_done(folder: Path, job: Job, index: int) -> bool:
    """Refuses a folder that holds any other shard, so that no work is overwritten."""
    if not (folder / SHARD_RECORD).exists():
        return False
    try:
        shard = read_shard(folder)
    except BadFile as error:
        raise Trouble(f"{error}; to run the shard afresh, delete its folder") from error
    if (shard.job, shard.index) != (job, index):
        raise BadFile(folder, f"it holds shard {shard.index} of another job, {shard.job}")
    return shard.fault is None


def campaign_files(campaign: Path) -> Iterator[Path]:
    """The corpora and findings, relative to the folder. Links are not followed."""
    for part in ("corpus", "findings"):
        if not (campaign / part).is_symlink():
            walk = os.walk(campaign / part)
            paths = (Path(top, name) for top, _, names in walk for name in names)
            plain = (path for path in sorted(paths) if path.is_file() and not path.is_symlink())
            yield from (path.relative_to(campaign) for path in plain)


def campaign_faults(campaign: Campaign) -> Iterator[str]:
    if campaign.status != "complete":
        yield f"its status is {campaign.status}"
    files = set(campaign_files(campaign.folder))
    for finding in campaign.findings:
        yield from (f"{name} is gone" for name in finding.files.values() if Path(name) not in files)
    for name in sorted(files):
        if re.fullmatch("[0-9a-f]{40}", name.name):
            if hashlib.sha1((campaign.folder / name).read_bytes()).hexdigest() != name.name:
                yield f"{name} was truncated or changed"


def _fault(record: Field, job: Job, result: Path) -> str | None:
    status = record["status"].optional(Field.count)
    if status is None:
        return "it is still running, or was killed"
    if fault := shortfall(job, status, result):
        return fault
    intact = _digest(result) == record["sha256"].optional(Field.text)
    return None if intact else f"its {result.name} was truncated or changed"


def _digest(result: Path) -> str:
    digest = hashlib.sha256()
    if result.is_dir():
        for name in (Path(RECORD_NAME), *campaign_files(result)):
            digest.update(os.fsencode(name) + b"\0" + _digest(result / name).encode())
    else:
        with open(result, "rb") as file:
            while chunk := file.read(1 << 20):
                digest.update(chunk)
    return digest.hexdigest()
