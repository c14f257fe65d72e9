"""Runs one shard, and records what a merge needs in order to trust it."""

import fcntl
import signal
import subprocess
import sys
from pathlib import Path
from typing import IO

from flipdrop.cluster import shards
from flipdrop.program import EXIT_TROUBLE, EXIT_WELL, FLIPDROP
from flipdrop.records.fields import BadFile, visible


def run(job_folder: Path, job: shards.Job, index: int) -> int:
    """A finding is for the merge to report: here it would pass for a failed task."""
    folder = shards.shard_folder(job_folder, index)
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "wb") as lock:
        _claim(lock, folder)
        if shards.is_done(folder, job, index):
            print(f"{visible(folder)} is already done.", file=sys.stderr)
            return EXIT_WELL
        shards.write_shard(folder, job, index, None)
        command = [*job.command, "--shard", f"{index}/{job.shard_count}"]
        if job.runs(shards.FUZZ):
            command += ["--out", str(shards.result_path(folder, job).absolute())]
        with open(folder / "output", "wb") as output:
            status = _wait_for(command, output, lock)
        shards.write_shard(folder, job, index, status)
    return EXIT_WELL if shards.succeeded(job, status) else EXIT_TROUBLE


def _claim(lock: IO[bytes], folder: Path) -> None:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise BadFile(folder, "this shard is running now") from error
    except OSError:
        pass  # some cluster file systems have no locks


def _wait_for(command: list[str], output: IO[bytes], lock: IO[bytes]) -> int:
    """The exit status, as a shell would give it."""
    # The command holds the lock too, in case it outlives this process.
    child = subprocess.Popen(
        [FLIPDROP, *command], stdin=subprocess.DEVNULL, stdout=output, pass_fds=[lock.fileno()]
    )
    received = []

    def pass_on(number: int, _frame: object) -> None:
        received.append(number)
        child.send_signal(number)

    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, pass_on)
    status = child.wait()
    # A campaign that is told to stop may well exit as if it were complete.
    return 128 + received[0] if received else status if status >= 0 else 128 - status
