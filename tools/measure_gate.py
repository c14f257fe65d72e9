"""`make measure-gate`: how often the gate's timing is wrong on this machine."""

import argparse
import functools
import statistics
import sys
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.__main__ import run
from harness.candidate import project
from harness.candidate.loading import Candidate
from harness.compare.candidates import as_program, build_and_trace
from harness.compare.paired import compare_programs
from harness.compare.settings import GateOptions
from harness.program import EXIT_FINDING, EXIT_WELL, whole_number
from harness.records.comparisons import Change, Verdict

KERNELS = Path(__file__).resolve().with_name("gate_kernels.c")
MOVES = range(8, 64, 8)  # in bytes
NEEDED_CATCHES = 0.95


class Trial(NamedTuple):
    rows: list[Change]
    seconds: float

    def failures(self) -> list[tuple[str, Verdict]]:
        return [(row.name, row.verdict) for row in self.rows if row.is_worse or row.is_unjudged]


@functools.cache
def built(*flags: str) -> tuple[Candidate, set[Path]]:
    written = project.Settings(KERNELS, [KERNELS.name], flags)
    return build_and_trace(project.open_project(written, KERNELS.parent))


def run_trial(flag: str, settings: GateOptions) -> Trial:
    """Compares the kernels with themselves as built with one more flag."""
    start = time.monotonic()
    with children.scratch_folder("flipdrop-trial-") as scratch:
        old = as_program("old", *built(), scratch / "old", settings)
        new = as_program("new", *built(flag), scratch / "new", settings)
        return Trial(compare_programs(old, new, settings).changes, time.monotonic() - start)


def count_failures(what: str, flags: Sequence[str]) -> bool:
    trials = [run_trial(flag, GateOptions(seed=seed)) for seed, flag in enumerate(flags)]
    failures = sum(bool(trial.failures()) for trial in trials)
    _print(f"{what}: {failures} failed", trials, [row for trial in trials for row in trial.rows])
    return failures == 0


def count_catches(thousandths: int, threshold: float | None, runs: int) -> bool:
    """Times only the two chains, which take turns at being slowed."""
    trials, slowed, catches = [], [], 0
    for seed in range(runs):
        chain = ("short", "long")[seed % 2]
        settings = GateOptions(["*_chain"], threshold, seed=seed)
        trials.append(run_trial(f"-D{chain.upper()}_EXTRA={thousandths}", settings))
        name = f"pair.count/{chain}_chain"
        slowed += [row for row in trials[-1].rows if row.name == name]
        catches += trials[-1].failures() == [(name, Verdict.SLOWER)]
    limit = f"--threshold {threshold:g}" if threshold else "the default threshold"
    _print(f"{thousandths / 10:g}% slower, at {limit}: it alone blamed {catches}", trials, slowed)
    return catches >= NEEDED_CATCHES * runs


def _print(headline: str, trials: list[Trial], rows: list[Change]) -> None:
    if not trials:
        return
    seconds = [trial.seconds for trial in trials]
    mean, most = statistics.fmean(seconds), max(seconds)
    print(f"{headline} of {len(trials)} runs, which took {mean:.1f} s each, {most:.1f} s at most")
    for name in dict.fromkeys(row.name for row in rows):
        own = [row for row in rows if row.name == name]
        percents = [100 * (row.ratio - 1) for row in own if row.ratio]
        each = statistics.median(row.old_time for row in own if row.old_time)
        unclear = sum(row.verdict is Verdict.INCONCLUSIVE for row in own)
        span = f"{min(percents):+.1f}% to {max(percents):+.1f}%"
        print(f"  {name}, {each:.1f} ns: estimates from {span}; {unclear} inconclusive", flush=True)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make measure-gate OPTIONS=", description=__doc__)
    for name, default, meaning in (
        ("--same", 100, "runs with no change"),
        ("--moved", 50, "runs with the code moved by 8 to 56 bytes"),
        ("--padded", 7, "runs with those bytes after the loops, which is the harder case"),
        ("--slowed", 20, "runs for each of two real slowdowns"),
    ):
        words = f"{meaning} (default: {default})"
        parser.add_argument(name, type=whole_number, default=default, metavar="N", help=words)
    counts = parser.parse_args(arguments)

    moves = [f"-fpatchable-function-entry={size}" for size in islice(cycle(MOVES), counts.moved)]
    pads = [f'-DTRAILING_BYTES="{size}"' for size in islice(cycle(MOVES), counts.padded)]
    met = [
        count_catches(45, None, counts.slowed),
        count_catches(20, 1, counts.slowed),
        count_failures("moved code", moves),
        count_failures("no change", ["-DNO_CHANGE"] * counts.same),
        count_failures("padded code", pads),
    ]
    return EXIT_WELL if all(met) else EXIT_FINDING


if __name__ == "__main__":
    sys.exit(run(main, sys.argv[1:]))
