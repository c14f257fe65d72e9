"""Hands the shards of a job to Slurm as job arrays."""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from harness import children
from harness.cluster import shards
from harness.program import FLIPDROP, Trouble, require_tool, write_atomically
from harness.records.fields import BadFile, read_json, visible

JOB_FORMAT, JOB_RECORD = "flipdrop-job", "job.json"
_USUAL_ARRAY_SIZE = 1001  # Slurm's default MaxArraySize


@dataclass(frozen=True)
class Submission:
    job: shards.Job
    directory: str  # where the command's relative paths start
    options: list[str]  # for sbatch


def read_submission(folder: Path) -> Submission:
    record = read_json(folder / JOB_RECORD)
    record.require_format(JOB_FORMAT, "version", shards.VERSION)
    options = record["sbatch"].texts()
    if "\0" in "".join(options):
        raise record["sbatch"].is_not("a list of options")
    return Submission(shards.parse_job(record), record["directory"].text(), options)


def ranges(indices: Iterable[int]) -> str:
    """Such as 0-3,7, as Slurm takes them."""
    runs = groupby(enumerate(sorted(set(indices))), lambda pair: pair[1] - pair[0])
    members = ([index for _, index in run] for _, run in runs)
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in members)


def submit(folder: Path, submission: Submission, only: Sequence[int]) -> None:
    """Submits the shards that are not done, and prints Slurm's number for each array."""
    job = submission.job
    if max(only, default=0) >= job.shard_count:
        raise Trouble(f"--only {max(only)}: the shards are 0 to {job.shard_count - 1}")
    if job.release != shards.release():
        raise BadFile(folder, f"it holds {job}; finish it with that release")
    sbatch = require_tool("sbatch", "slurm-client")
    wanted = only or range(job.shard_count)
    due = [i for i in wanted if not shards.is_done(shards.shard_folder(folder, i), job, i)]
    if not due:
        print("Nothing to submit: those shards are done.", file=sys.stderr)
        return
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    size, throttle = _largest_array(sbatch), _throttle(submission.options)
    waiting: list[str] = []
    # Slurm limits an array's indices, so each further array counts from 0 again.
    for first, members in groupby(sorted(set(due)), lambda index: index - index % size):
        array = f"--array={ranges(index - first for index in members)}{throttle}"
        number = _submit_array(sbatch, folder, submission, [*waiting, array], first)
        if throttle:  # it holds for one array, so they take turns
            waiting = [f"--dependency=afterany:{number}"]
    merge = visible(shlex.join(["flipdrop", "cluster", "merge", str(folder)]))
    merge += " --out DIR" if job.runs(shards.FUZZ) else ""
    print(f"Submitted shards {ranges(due)}. When they end: {merge}", file=sys.stderr)


def _submit_array(
    sbatch: str, folder: Path, submission: Submission, options: list[str], first: int
) -> str:
    script = folder.absolute() / (f"job-from-{first}.sh" if first else "job.sh")
    write_atomically(script, os.fsencode(_script(folder, submission, first)))
    # Slurm reads % in the name of a log as a pattern.
    logs = str(folder.absolute() / "logs").replace("%", "%%")
    log = f"{logs}/{first}+%a.log" if first else f"{logs}/%a.log"
    command = [sbatch, "--parsable", "--job-name=flipdrop", f"--output={log}", "--open-mode=append"]
    command += [*submission.options, *options, str(script)]
    answer = children.run(command, accept=children.ANY_STATUS, stderr=None)
    # With --wait, sbatch also fails when a task does; the array was taken all the same.
    if number := answer.output.strip().partition(";")[0]:
        _write_submission(folder, submission)
        print(number, flush=True)
    if answer.status != 0:
        left = f"; shards from {first} on may not have been submitted" if first else ""
        raise Trouble(f"sbatch failed with status {answer.status}{left}")
    return number


def _largest_array(sbatch: str) -> int:
    scontrol = Path(sbatch).with_name("scontrol")
    if not scontrol.exists():
        return _USUAL_ARRAY_SIZE
    settings = children.run([scontrol, "show", "config"], accept=children.ANY_STATUS).output
    limits = re.findall(r"(?:MaxArraySize *= *|max_array_tasks=)([1-9]\d*)", settings)
    return min(map(int, limits), default=_USUAL_ARRAY_SIZE)


def _throttle(options: Sequence[str]) -> str:
    """The %N of the user's own --array, which ours replaces: how many tasks may run at once."""
    words = " ".join([f"--array={os.environ.get('SBATCH_ARRAY_INX', '')}", *options])
    return "".join(re.findall(r"(?:^| )(?:--array[= ]|-a ?)[\d,:-]*(%\d+)", words)[-1:])


def _write_submission(folder: Path, submission: Submission) -> None:
    record = {"format": JOB_FORMAT, "version": shards.VERSION, **submission.job.keys()}
    record |= {"directory": submission.directory, "sbatch": submission.options}
    write_atomically(folder / JOB_RECORD, json.dumps(record, indent=1) + "\n")


def _script(folder: Path, submission: Submission, first: int) -> str:
    runner = shlex.join([str(FLIPDROP), "cluster", "run", str(folder.absolute())])
    shard = f'--shard "$(({first} + SLURM_ARRAY_TASK_ID))/{submission.job.shard_count}"'
    return (
        f"#!/bin/sh\ncd {shlex.quote(submission.directory)} || exit 2\n"
        f"exec {runner} {shard} -- {shlex.join(submission.job.command)}\n"
    )
