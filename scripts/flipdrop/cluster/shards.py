"""A job, and the folder that each of its shards leaves. docs/clusters.md has the format."""

import hashlib
import json
import os
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from flipdrop.program import EXIT_FINDING, EXIT_WELL, FLIPDROP, Trouble, write_atomically
from flipdrop.records.campaigns import RECORD_NAME
from flipdrop.records.fields import BadFile, Field, read_json, visible

VERSION = 1
SHARD_FORMAT, SHARD_RECORD = "flipdrop-shard", "shard.json"
MOST_SHARDS = 100_000

FUZZ, PERFT, GEN = ("fuzz",), ("othello", "perft"), ("othello", "gen")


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
class Shard:
    folder: Path
    job: Job
    index: int
    result: Path  # the command's output, or its campaign folder
    fault: str | None  # why the result cannot be used


def new_job(command: list[str], shard_count: int) -> Job:
    job = Job(tuple(command), shard_count, release())
    if not any(map(job.runs, (FUZZ, PERFT, GEN))):
        raise Trouble("after --, give one of: fuzz, othello perft, othello gen")
    if shard_count > MOST_SHARDS:
        raise Trouble(f"a job can have at most {MOST_SHARDS} shards")
    ours = ("--shard", "--out") if job.runs(FUZZ) else ("--shard",)
    for option in ours:
        if any(word.partition("=")[0] == option for word in command):
            raise Trouble(f"leave {option} out of the command: each shard gets its own")
    return job


def release() -> str:
    said = subprocess.run([FLIPDROP, "--version"], capture_output=True, text=True, check=True)
    return said.stdout.split()[1]


def parse_job(record: Field) -> Job:
    job = Job(
        command=tuple(record["command"].texts()),
        shard_count=parse_shard_count(record),
        release=record["flipdrop"].text(),
    )
    if not any(map(job.runs, (FUZZ, PERFT, GEN))) or "\0" in "".join(job.command):
        raise record["command"].is_not("a command that can be split")
    return job


def parse_shard_count(record: Field) -> int:
    if record["shard_count"].positive_count() > MOST_SHARDS:
        raise record["shard_count"].is_not(f"at most {MOST_SHARDS}")
    return record["shard_count"].count()


def shard_folder(job_folder: Path, index: int) -> Path:
    return job_folder / f"shard-{index}"


def result_path(folder: Path, job: Job) -> Path:
    return folder / ("campaign" if job.runs(FUZZ) else "output")


def succeeded(job: Job, status: int) -> bool:
    return status == EXIT_WELL or (status == EXIT_FINDING and job.runs(FUZZ))


def write_shard(folder: Path, job: Job, index: int, status: int | None) -> None:
    """A `status` of None marks a shard that has begun."""
    done = status is not None and succeeded(job, status)
    record = {"format": SHARD_FORMAT, "version": VERSION, **job.keys(), "shard": index}
    record |= {"status": status, "sha256": _digest(result_path(folder, job)) if done else None}
    write_atomically(folder / SHARD_RECORD, json.dumps(record, indent=1) + "\n")


def read_shard(folder: Path) -> Shard:
    record = read_json(folder / SHARD_RECORD)
    record.require_format(SHARD_FORMAT, "version", VERSION)
    job, index = parse_job(record), record["shard"].count()
    if index >= job.shard_count:
        raise record["shard"].is_not("below shard_count")
    result = result_path(folder, job)
    return Shard(folder, job, index, result, _fault(record, job, result))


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


def _fault(record: Field, job: Job, result: Path) -> str | None:
    status = record["status"].optional(Field.count)
    if status is None:
        return "it is still running, or was killed"
    if not succeeded(job, status):
        return f"it failed with status {status}"
    try:
        intact = _digest(result) == record["sha256"].text()
    except FileNotFoundError:
        return f"its {result.name} is gone"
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
