"""Finds the shards of a job, and refuses anything but exactly one good copy of each."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from harness.cluster import shards, slurm
from harness.cluster.shards import Job, ShardRun
from harness.program import Trouble
from harness.records.campaigns import RECORD_NAME, Campaign, parse_campaign, read_campaign_record
from harness.records.checks import Check, parse_check
from harness.records.fields import BadFile, read_json, visible


def gather(paths: Sequence[Path]) -> list[ShardRun]:
    """The shards in order. Trouble names every fault at once."""
    found, faults = [], []
    for folder in (folder for path in paths for folder in _folders(path)):
        try:
            found.append(_read(folder))
        except BadFile as error:
            faults.append(str(error))
    submitted = next((path for path in paths if (path / slurm.JOB_RECORD).exists()), None)
    if submitted:
        job = slurm.read_submission(submitted).job
    elif found:
        sound = [shard for shard in found if not shard.fault] or found
        job = Counter(shard.job for shard in sound).most_common(1)[0][0]
    else:
        raise Trouble("\n  ".join(["no shards to merge", *faults]))
    good = _sort_out(found, job, faults)
    seen = {shard.index for shard in found if shard.job == job}
    if missing := slurm.ranges(set(range(job.shard_count)) - seen):
        faults.append(f"missing: shard {missing}")
    if faults:
        if submitted and len(good) < job.shard_count:
            again = shlex.join(["flipdrop", "cluster", "submit", str(submitted)])
            faults.append(f"once the job has ended, this reruns the missing shards: {again}")
        raise Trouble("\n  ".join([f"cannot merge {job}:", *map(visible, faults)]))
    return [good[index] for index in range(job.shard_count)]


def _sort_out(found: Sequence[ShardRun], job: Job, faults: list[str]) -> dict[int, ShardRun]:
    good: dict[int, ShardRun] = {}
    for shard in found:
        if shard.fault:
            faults.append(f"{shard.folder}: shard {shard.index} is unusable: {shard.fault}")
        elif shard.job != job:
            faults.append(f"{shard.folder}: foreign: it is a shard of {shard.job}")
        elif shard.index in good:
            first = good[shard.index].folder
            faults.append(f"{shard.folder}: repeated: shard {shard.index} is also in {first}")
        else:
            good[shard.index] = shard
    return good


def _is_shard(folder: Path) -> bool:
    return (folder / shards.SHARD_RECORD).exists() or (folder / RECORD_NAME).exists()


def _folders(path: Path) -> list[Path]:
    """`path` is a shard, or a folder of them."""
    if path.is_dir() and not _is_shard(path):
        inside = sorted(filter(_is_shard, path.iterdir()))
        if inside or (path / slurm.JOB_RECORD).exists():
            return inside
    return [path]


def _read(folder: Path) -> ShardRun:
    if (folder / shards.SHARD_RECORD).exists():
        return shards.read_shard(folder)
    if (folder / RECORD_NAME).exists() or folder.is_file():
        return _read_bare(folder)
    if not folder.exists():
        raise BadFile(folder, "no such folder")
    raise BadFile(folder, "not a shard from cluster run, cluster submit or fuzz --shard")


def _read_bare(path: Path) -> ShardRun:
    """What `check --shard --json` or `fuzz --shard` writes says enough by itself."""
    result: Check | Campaign
    if path.is_file():
        result = parse_check(record := read_json(path))
        kind, fault = shards.CHECK, shards.check_shortfall(result)
        targets = {row.target for row in result.rows}
    else:
        result = parse_campaign(record := read_campaign_record(path))
        kind, fault = shards.FUZZ, next(shards.campaign_faults(result), None)
        targets = {effort.target for effort in result.efforts}
        targets |= set(result.plan.targets if result.plan else ())
    command = (*kind, *sorted(targets), "--seed", str(result.seed))
    job = Job(command, shards.parse_shard_count(record), result.release)
    if len(result.shards) != 1 or result.shards[0] >= job.shard_count:
        raise BadFile(path, "not a single shard; was it merged already?")
    return ShardRun(path, job, result.shards[0], path, fault)
