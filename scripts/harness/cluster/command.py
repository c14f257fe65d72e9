"""`flipdrop cluster submit`, `run` and `merge`."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from harness import program
from harness.cluster import shards, slurm
from harness.cluster.gather import gather
from harness.cluster.merge import merge
from harness.cluster.run import run
from harness.program import EXIT_WELL, Trouble
from harness.records.fields import BadFile

_SUBMIT_EXAMPLES = """\
  flipdrop cluster submit deep --shards 64 --sbatch=--time=2:00:00 -- othello perft 16
  flipdrop cluster submit deep --only 17"""
_RUN_EXAMPLES = """\
  seq 0 7 | parallel flipdrop cluster run games --shard {}/8 -- othello gen --count 1000000"""
_MERGE_EXAMPLES = """\
  flipdrop cluster merge deep
  flipdrop cluster merge night --out campaign"""


def _submit(arguments: list[str]) -> int:
    parser = _new_parser(
        "submit", "DIR [OPTION...] [-- COMMAND...]", _SUBMIT_EXAMPLES,
        f"Runs a COMMAND ({shards.SPLITTABLE}) as a Slurm job array.\n"
        "Without one, reruns the shards of DIR that are not done.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="a folder that all nodes share")
    parser.add_argument("--shards", metavar="N", type=program.positive_whole_number,
                        help="how many tasks to split the command into")
    parser.add_argument("--only", metavar="I", type=program.whole_number, action="append",
                        default=[], help="submit this shard alone; repeatable")
    parser.add_argument("--sbatch", metavar="OPTION", action="append", default=[],
                        help="an option for sbatch, as in --sbatch=--mem=4G; repeatable")
    options, command = _parse_with_command(parser, arguments)
    submission = _submission(options.folder, command, options.shards)
    submission = replace(submission, options=submission.options + options.sbatch)
    slurm.submit(options.folder, submission, options.only)
    return EXIT_WELL


def _submission(folder: Path, command: list[str], shard_count: int | None) -> slurm.Submission:
    if not (folder / slurm.JOB_RECORD).exists():
        if not command or shard_count is None:
            raise BadFile(folder, "no job is there yet; give --shards N and -- COMMAND")
        return slurm.Submission(shards.new_job(command, shard_count), os.getcwd(), [])
    earlier = slurm.read_submission(folder)
    job = earlier.job
    if tuple(command) not in ((), job.command) or shard_count not in (None, job.shard_count):
        raise BadFile(folder, f"it holds another job, {job}")
    return earlier


def _run(arguments: list[str]) -> int:
    parser = _new_parser(
        "run", "DIR --shard I/N -- COMMAND...", _RUN_EXAMPLES,
        f"Runs one shard of a COMMAND ({shards.SPLITTABLE}) here, into DIR/shard-I.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="the job's folder")
    parser.add_argument("--shard", metavar="I/N", type=program.shard, required=True,
                        help="which part to run, counting from 0")
    options, command = _parse_with_command(parser, arguments)
    return run(options.folder, shards.new_job(command, options.shard.parts), options.shard.part)


def _merge(arguments: list[str]) -> int:
    parser = _new_parser(
        "merge", "DIR... [--out PATH]", _MERGE_EXAMPLES,
        "Adds counts and checks, joins games in order, and merges corpora and findings.\n"
        "Refuses a missing, repeated, foreign, truncated or failed shard.",
    )
    parser.add_argument("folders", metavar="DIR", type=Path, nargs="+",
                        help="a job's folder, or a shard's, or a file from check --shard --json")
    parser.add_argument("--out", metavar="PATH", type=Path,
                        help="a new folder for a campaign, or a new JSON file for a check; "
                        "otherwise a new file, in place of standard output")
    options = parser.parse_intermixed_args(arguments)
    return merge(gather(options.folders), options.out)


def _new_parser(action: str, usage: str, examples: str, about: str) -> argparse.ArgumentParser:
    parser = program.new_parser(f"cluster {action}", about, examples)
    parser.usage = f"%(prog)s {usage}"
    return parser


def _parse_with_command(
    parser: argparse.ArgumentParser, arguments: list[str]
) -> tuple[argparse.Namespace, list[str]]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    command = arguments[end + 1 :]
    if "--" in command:
        raise Trouble("the command cannot hold a second --")
    options = parser.parse_args(arguments[:end])
    return options, command[1:] if command[:1] == ["flipdrop"] else command


_ACTIONS = {"submit": _submit, "run": _run, "merge": _merge}


def main(arguments: list[str]) -> int:
    examples = "\n".join((_SUBMIT_EXAMPLES, _RUN_EXAMPLES, _MERGE_EXAMPLES))
    about = f"Splits {shards.SPLITTABLE} over many machines."
    parser = program.new_parser("cluster", about, examples)
    parser.add_argument("action", choices=_ACTIONS,
                        help="submit to Slurm, run one shard here, or merge the shards")
    return _ACTIONS[parser.parse_args(arguments[:1]).action](arguments[1:])
