"""Runs one shard, and records what a merge needs in order to trust it."""

import sys
from pathlib import Path

from harness import children
from harness.cluster import shards
from harness.program import EXIT_FINDING, EXIT_WELL, Trouble, claimed, uninterrupted
from harness.records.campaigns import RECORD_NAME, load_campaign
from harness.records.fields import visible


def run(job_folder: Path, job: shards.Job, index: int) -> int:
    """A finding is for the merge to report: here it would pass for a failed task."""
    folder = shards.shard_folder(job_folder, index)
    folder.mkdir(parents=True, exist_ok=True)
    with claimed(folder / "lock", f"{visible(folder)}: this shard is running now"):
        if shards.is_done(folder, job, index):
            print(f"{visible(folder)} is already done.", file=sys.stderr)
            return EXIT_WELL
        result = shards.result_path(folder, job)
        status = _status_of_whole_campaign(folder, job)
        if status is None:
            shards.write_shard(folder, job, index, None)
            # A killed run's result must not pass for ours, nor may that run still write to it.
            for stale in filter(Path.is_file, (folder / "output", result)):
                stale.unlink()
            with open(folder / "output", "wb") as output:
                command = shards.shard_command(folder, job, index)
                status = children.run_in_front(command, stdout=output)
        with uninterrupted():
            shards.write_shard(folder, job, index, status)
        if fault := shards.shortfall(job, status, result):
            raise Trouble(visible(f"{folder} is not done: {fault}"))
    return EXIT_WELL


def _status_of_whole_campaign(folder: Path, job: shards.Job) -> int | None:
    """For a shard that was stopped just after its campaign ended, and so has no time left."""
    result = shards.result_path(folder, job)
    if (folder / shards.SHARD_RECORD).exists() and (result / RECORD_NAME).exists():
        campaign = load_campaign(result)
        if campaign.is_whole and not any(shards.campaign_faults(campaign)):
            return EXIT_FINDING if campaign.findings else EXIT_WELL
    return None
