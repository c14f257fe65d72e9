"""flipdrop fuzz: runs libFuzzer and AFL++ over the targets."""

import argparse
import hashlib
import random
import sys
from pathlib import Path

from harness import children, program
from harness.candidate.loading import Candidate, run_check
from harness.candidate.options import (
    add_candidate_option, add_positions_option, add_sanitize_option, refuse_stray_files,
)
from harness.candidate.project import Project, choose_project, with_positions
from harness.fuzz import programs, schedule, summary
from harness.fuzz.campaign import CampaignRun, Setup
from harness.fuzz.candidates import adopt_candidate, instrumented_with
from harness.fuzz.findings import replay_command
from harness.fuzz.folder import Folder
from harness.fuzz.fuzzers import RUNS
from harness.fuzz.record import Record, disown_earlier_pass
from harness.processors import processors
from harness.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, Shard, Trouble
from harness.records.campaigns import Campaign as Stored
from harness.records.fields import visible
from harness.report import units

_MOST_JOBS = 4096

EXAMPLES = """\
  flipdrop fuzz --time 600
  flipdrop fuzz 'othello8.*' --fuzzer afl --jobs 8 --out night
  flipdrop fuzz --candidate mine.c --sanitize address
  flipdrop fuzz blocks.solve --input night/findings/ID/input"""


def _parse(arguments: list[str]) -> argparse.Namespace:
    about = "Fuzzes every backend against the reference. Run it again to resume."
    parser = program.new_parser("fuzz", about, EXAMPLES)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN",
        help="shell globs for the targets; see `flipdrop check --list`")
    add("--fuzzer", choices=("both", "libfuzzer", "afl"), default="both", help="default: both")
    add("--time", type=program.duration, default=60, metavar="SECONDS",
        help="length of the campaign, not counting builds (default 60)")
    add("--jobs", "--threads", type=program.positive_whole_number, default=processors(),
        metavar="N", help="fuzzers to run in parallel (default: one for each processor)")
    add("--out", type=Path, default=Path("campaign"), metavar="DIR",
        help="folder for the corpus, findings and statistics (default: campaign)")
    add("--shard", type=program.shard, metavar="I/N",
        help="run shard I (from 0) of N; each fuzzes every target with its own random seed")
    add("--seed", type=program.whole_number, default=0, metavar="S",
        help="random seed (default 0); AFL++ draws its own")
    add("--backend", metavar="NAME", help="fuzz only this backend (default: all)")
    add("--corpus", type=Path, metavar="DIR", help="seed corpus, in place of the shipped one")
    add("--input", type=Path, metavar="FILE", help="only run this input, under the sanitizers")
    add_candidate_option(parser)
    add_positions_option(parser)
    add_sanitize_option(parser)
    options = parser.parse_intermixed_args(arguments)
    refuse_stray_files(options.patterns)
    options.project = with_positions(choose_project(options.candidate), options.positions)
    if options.sanitize and not options.project:
        parser.error("--sanitize goes with --candidate")
    if options.jobs > _MOST_JOBS:
        parser.error(f"--jobs can be at most {_MOST_JOBS}")
    return options


def _build(kind: str, candidate: Candidate | None, sanitize: str | None) -> programs.Build:
    if candidate:
        return instrumented_with(candidate, kind, sanitize)
    return programs.instrumented(kind)


def _replay(options: argparse.Namespace, targets: list[str], build: programs.Build) -> int:
    if len(targets) != 1:
        raise Trouble("an input runs on one target; name exactly one")
    command = replay_command(build, targets[0], options.backend, options.input)
    statuses = (EXIT_WELL, EXIT_FINDING, EXIT_TROUBLE)
    env = build.environment(targets[0])
    return children.run(command, accept=statuses, env=env, stdout=None, stderr=None).status


def _seeds(given: Path | None, project: Project | None, targets: list[str]) -> list[Path]:
    if not given and project and project.corpus:
        project.require_corpus()
        return [programs.shipped_corpus(), project.corpus]
    seeds = given or programs.shipped_corpus()
    if not seeds.is_dir():
        raise Trouble(f"{seeds}: no such folder")
    if given and not any(programs.inputs_in(given / target) for target in targets):
        print(
            f"Warning: {visible(given)} holds no inputs for these targets, "
            f"which would be in a folder such as {targets[0]}.", file=sys.stderr,
        )
    return [seeds]


def _plan_key(
    options: argparse.Namespace, targets: list[str], setup: Setup, candidate: Candidate | None
) -> str:
    """Time that was spent on other code, or under other options, must not count."""
    asked = (targets, list(setup.builds), options.time, options.backend, options.sanitize)
    digest = hashlib.sha256(repr((asked, options.seed, options.candidate)).encode())
    if not options.shard:  # a shard may be requeued on a node that builds other bytes
        digest.update(repr([build.tree.name for build in setup.builds.values()]).encode())
        for path in candidate.code() if candidate else []:
            digest.update(path.read_bytes())
    project = candidate and candidate.project
    for positions in [project.given_positions, *project.positions.values()] if project else []:
        digest.update(positions.read_bytes() if positions else b"")
    return digest.hexdigest()[:16]


def _shares(
    options: argparse.Namespace, targets: list[str], earlier: Stored | None, key: str
) -> schedule.Shares:
    """All of --time, or what the same command left undone."""
    seconds, plan = options.time, earlier.plan if earlier else None
    if earlier and earlier.status != "complete" and not plan and options.shard:
        seconds -= earlier.seconds  # it is from a release that kept no plan
    whole = schedule.by_need(targets, _fuzzers(options), seconds * options.jobs)
    if not (earlier and plan) or earlier.status == "complete" or plan.key != key:
        return whole
    # A target with a finding runs again, so that the job's status still tells of it.
    faulty = {finding.target for finding in earlier.findings}
    owed = {
        row: plan.owed.get(row, 0) * options.jobs
        for row in whole
        if row in plan.owed or row[0] in faulty
    }
    left = sum(owed.values()) / options.jobs
    print(f"Resuming, with {left:.0f} s of {seconds:g} s to go.", file=sys.stderr)
    # Those that have had least come first, in case this run is cut short too.
    undone: schedule.Shares = {row: owed[row] / whole[row] for row in owed}
    order = sorted(owed, key=lambda row: -undone[row])
    return {row: owed[row] for row in order} or dict.fromkeys(whole, 0)


def _fuzzers(options: argparse.Namespace) -> list[str]:
    return list(RUNS) if options.fuzzer == "both" else [options.fuzzer]


def _run(options: argparse.Namespace, targets: list[str], setup: Setup, key: str) -> int:
    shard = options.shard or Shard(0, 1)
    record = Record(options.out, options.seed, shard, options.backend)
    record.set_plan(key, options.time, targets)
    if left_over := setup.folder.take_in_leftovers():
        inputs = units.counted(left_over, "input")
        print(f"Recovered {inputs} from a killed campaign.", file=sys.stderr)
    lanes = schedule.lay_out(_shares(options, targets, record.earlier, key), options.jobs)
    # A resumed campaign must not walk the same path again.
    chance = random.Random(f"{options.seed} {shard} {record.earlier_seconds}")
    campaign = CampaignRun(setup, lanes, record, chance)
    if (least := campaign.planned_seconds) > options.time + 1:
        print(f"To give every target a turn, this takes {least:.0f} s or more.", file=sys.stderr)
    campaign.run()
    print(summary.describe(campaign, setup.folder, targets))
    if campaign.status == "interrupted":
        print("Interrupted; the same command resumes it.", file=sys.stderr)
    if campaign.failures:
        raise Trouble("\n".join(campaign.failures))
    if campaign.found:
        return EXIT_FINDING
    return EXIT_WELL  # after a stop signal, __main__ makes that 128 and its number


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    if not options.input:
        disown_earlier_pass(options.out)
    candidate = adopt_candidate(options.project) if options.project else None
    patterns = options.patterns or (candidate.written_operations if candidate else [])
    targets = programs.list_targets(patterns, options.backend)
    if not targets:
        raise Trouble("there is no target to fuzz")
    kinds = _fuzzers(options)
    if options.input:
        return _replay(options, targets, _build(kinds[-1], candidate, options.sanitize))
    if candidate:  # a finding is left for the fuzzers, which save it
        run_check(["--survey", "--", *targets], candidate.environment())
    seeds = _seeds(options.corpus, options.project, targets)
    for kind in kinds:
        programs.require_fuzzer(kind)
    folder = Folder(options.out)
    folder.work.mkdir(parents=True, exist_ok=True)
    with program.claimed(folder.work / "lock", f"{options.out}: another campaign is running there"):
        builds = {kind: _build(kind, candidate, options.sanitize) for kind in kinds}
        setup = Setup(builds, options.backend, seeds, folder)
        return _run(options, targets, setup, _plan_key(options, targets, setup, candidate))
