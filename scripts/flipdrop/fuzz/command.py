"""flipdrop fuzz: runs libFuzzer and AFL++ over the targets."""

import argparse
import fcntl
import random
import signal
import subprocess
import sys
from pathlib import Path

from flipdrop import program
from flipdrop.builds import processors
from flipdrop.candidate.fuzzing import adopt_candidate, instrumented_with
from flipdrop.candidate.loading import Candidate
from flipdrop.candidate.options import add_candidate_option, add_sanitize_option
from flipdrop.fuzz import programs
from flipdrop.fuzz.campaign import SHORTEST_TURN, Campaign, Plan
from flipdrop.fuzz.findings import replay_command
from flipdrop.fuzz.fuzzers import RUNS
from flipdrop.fuzz.record import Record
from flipdrop.program import EXIT_FINDING, EXIT_WELL, Shard, Trouble

EXAMPLES = """\
  flipdrop fuzz --time 600
  flipdrop fuzz 'othello8.*' --fuzzer afl --jobs 8 --out night
  flipdrop fuzz --candidate mine.c --sanitize address
  flipdrop fuzz blocks.solve --input night/findings/ID/input"""


def _parse(arguments: list[str]) -> argparse.Namespace:
    about = "Fuzzes every backend against the reference. Run it again to resume."
    parser = program.new_parser("fuzz", about, EXAMPLES)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN", help="globs over `flipdrop check --list`")
    add("--fuzzer", choices=("both", "libfuzzer", "afl"), default="both")
    add("--time", type=program.positive_number, default=60, metavar="SECONDS",
        help="for the whole campaign, builds aside (default 60)")
    add("--jobs", "--threads", type=program.positive_whole_number, default=processors(),
        metavar="N", help="fuzzers at once (default: one for each processor)")
    add("--out", type=Path, default=Path("campaign"), metavar="DIR", help="default: campaign")
    add("--shard", type=program.shard, default=Shard(0, 1), metavar="I/N",
        help="each shard fuzzes every target, from seeds of its own")
    add("--seed", type=program.whole_number, default=0, metavar="S")
    add("--backend", metavar="NAME", help="default: all")
    add("--corpus", type=Path, metavar="DIR", help="start from this one, not the shipped one")
    add("--input", type=Path, metavar="FILE", help="only run this input, under the sanitizers")
    add_candidate_option(parser)
    add_sanitize_option(parser)
    options = parser.parse_intermixed_args(arguments)
    if options.sanitize and not options.candidate:
        parser.error("--sanitize goes with --candidate")
    return options


def _build(kind: str, candidate: Candidate | None, sanitize: str | None) -> programs.Build:
    if candidate:
        return instrumented_with(candidate, kind, sanitize)
    return programs.instrumented(kind)


def _replay(options: argparse.Namespace, targets: list[str], build: programs.Build) -> int:
    if len(targets) != 1:
        raise Trouble("an input belongs to one target; name it")
    command = replay_command(build, targets[0], options.backend, options.input)
    environment = {**programs.environment(targets[0]), **build.variables}
    return subprocess.run(command, env=environment).returncode


def _summarise(campaign: Campaign) -> None:
    print(f"{'target':<20}{'fuzzer':<11}{'runs':>13}{'runs/s':>9}{'coverage':>10}{'corpus':>8}")
    for row in sorted(campaign.record.content["targets"], key=lambda row: str(row["target"])):
        rate = row["runs"] / row["seconds"] if row["seconds"] else 0
        print(
            f"{row['target']:<20}{programs.TITLES.get(row['fuzzer'], '?'):<11}{row['runs']:>13,}"
            f"{rate:>9,.0f}{row['coverage']:>10,}{row['corpus']:>8,}"
        )
    found = len(campaign.found)
    verdict = f"{found or 'No'} finding{'' if found == 1 else 's'}"
    print(f"{verdict} in {campaign.runs:,} runs. The campaign is in {campaign.plan.folder}.")


def _run(plan: Plan, options: argparse.Namespace) -> int:
    record = Record(plan.folder, options.seed, options.shard, options.backend)
    # A resumed campaign must not walk the same path again.
    chance = random.Random(f"{options.seed} {options.shard} {record.earlier_seconds}")
    campaign = Campaign(plan, record, chance)
    least = len(campaign.waiting) * SHORTEST_TURN / plan.jobs
    if least > plan.seconds:
        print(f"To give every target a turn, this takes {least:.0f} s or more.", file=sys.stderr)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:
            signal.signal(number, lambda *_: setattr(campaign, "interrupted", True))
    campaign.run()
    _summarise(campaign)
    if campaign.failures:
        raise Trouble(campaign.failures[0])
    if campaign.found:
        return EXIT_FINDING
    if campaign.runs == 0:
        raise Trouble("the campaign ended before any input ran")
    if campaign.interrupted:
        print("Interrupted; the same command resumes it.", file=sys.stderr)
    return EXIT_WELL


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    candidate = adopt_candidate(options.candidate) if options.candidate else None
    patterns = options.patterns or (candidate.written_operations if candidate else [])
    targets = programs.list_targets(patterns, options.backend)
    kinds = list(RUNS) if options.fuzzer == "both" else [options.fuzzer]
    if options.input:
        return _replay(options, targets, _build(kinds[-1], candidate, options.sanitize))
    seeds = options.corpus or programs.shipped_corpus()
    if not seeds.is_dir():
        raise Trouble(f"{seeds}: no such folder")
    for kind in kinds:
        programs.require_fuzzer(kind)
    (options.out / "work").mkdir(parents=True, exist_ok=True)
    with open(options.out / "work" / "lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Trouble(f"{options.out}: another campaign is running there") from None
        builds = [_build(kind, candidate, options.sanitize) for kind in kinds]
        plan = Plan(
            builds, targets, options.backend, seeds, options.out, options.time, options.jobs
        )
        return _run(plan, options)
