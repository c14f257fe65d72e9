"""Finds the shards of a job, and refuses anything but exactly one good copy of each."""

import hashlib
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from flipdrop.cluster import shards, slurm
from flipdrop.cluster.shards import Job, Shard
from flipdrop.program import Trouble
from flipdrop.records.campaigns import RECORD_NAME, Campaign, parse_campaign, read_campaign_record
from flipdrop.records.fields import BadFile, visible


def gather(paths: Sequence[Path]) -> list[Shard]:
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
            faults.append(f"once the job has ended, this reruns what is lost: {again}")
        raise Trouble("\n  ".join([f"cannot merge {job}:", *map(visible, faults)]))
    return [good[index] for index in range(job.shard_count)]


def _sort_out(found: Sequence[Shard], job: Job, faults: list[str]) -> dict[int, Shard]:
    good: dict[int, Shard] = {}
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


def _read(folder: Path) -> Shard:
    if (folder / shards.SHARD_RECORD).exists():
        return shards.read_shard(folder)
    if (folder / RECORD_NAME).exists():
        return _read_bare_campaign(folder)
    if not folder.exists():
        raise BadFile(folder, "no such folder")
    raise BadFile(folder, "not a shard from cluster run, cluster submit or fuzz --shard")


def _read_bare_campaign(folder: Path) -> Shard:
    """What `fuzz --shard` writes says enough by itself."""
    record = read_campaign_record(folder)
    campaign, shard_count = parse_campaign(record), shards.parse_shard_count(record)
    if len(campaign.shards) != 1 or campaign.shards[0] >= shard_count:
        raise BadFile(folder, "not a single shard; was it merged already?")
    targets = sorted({effort.target for effort in campaign.efforts})
    job = Job((*shards.FUZZ, *targets, "--seed", str(campaign.seed)), shard_count, campaign.release)
    return Shard(folder, job, campaign.shards[0], folder, next(_campaign_faults(campaign), None))


def _campaign_faults(campaign: Campaign) -> Iterator[str]:
    if campaign.status != "complete":
        yield f"its status is {campaign.status}"
    files = set(shards.campaign_files(campaign.folder))
    for finding in campaign.findings:
        yield from (f"{name} is gone" for name in finding.files.values() if Path(name) not in files)
    for name in sorted(files):
        if re.fullmatch("[0-9a-f]{40}", name.name):
            if hashlib.sha1((campaign.folder / name).read_bytes()).hexdigest() != name.name:
                yield f"{name} was truncated or changed"
