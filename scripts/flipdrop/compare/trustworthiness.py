"""`make measure-gate`: how often `flipdrop compare` is wrong on this machine."""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from flipdrop import children
from flipdrop.builds import cached_build, run_make
from flipdrop.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL, FLIPDROP, Trouble, whole_number
from flipdrop.records.comparisons import Change, Verdict, parse_comparison
from flipdrop.records.fields import Field

SLOWED = "othello8.flips"
WORKLOADS = (SLOWED, "othello8.playout", "othello8.perft:table", "blocks.solve:10-scatter")
ALLOWED_ALARMS, NEEDED_CATCHES = 0.01, 0.95

# A tenth more of the kernel's own work is a tenth more time on any processor. The linker
# puts this in the call's place, so there is no patch to keep up with the kernel's source.
PLANT = """\
#include <flipdrop.h>
__typeof__(flipdrop_othello_flips) __real_flipdrop_othello_flips, __wrap_flipdrop_othello_flips;
flipdrop_error __wrap_flipdrop_othello_flips(flipdrop_engine *engine, int size,
    const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares, uint64_t *flips,
    size_t count)
{
    __real_flipdrop_othello_flips(engine, size, mover, opponent, squares, flips, count / 10);
    return __real_flipdrop_othello_flips(engine, size, mover, opponent, squares, flips, count);
}
"""

# Sweeps the caches in uneven bursts, which is harder on a timer than steady load.
CHURN = """\
import random, time
memory = bytearray(32 << 20)
while True:
    for _ in range(random.randint(1, 20)):
        memory.reverse()
    time.sleep(random.uniform(0, 0.02))
"""


class Trial(NamedTuple):
    failed: bool
    changes: list[Change]
    seconds: float

    def blamed(self) -> list[str]:
        return [row.name.split("/")[0] for row in self.changes if row.verdict is Verdict.SLOWER]


def build_programs(folder: Path) -> tuple[Path, Path, Path]:
    """A program, a copy of it, and one with the slowdown."""
    parts = ("bin/flipdrop", "libexec/flipdrop/flipdrop-bench")
    goals = [f"build/{part}" for part in parts]
    tree = shutil.copytree(cached_build("the programs to compare", goals, {}), folder / "src")

    def build(name: str, variables: dict[str, str]) -> Path:
        run_make(tree, goals, variables)
        for part in parts:
            (folder / name / part).parent.mkdir(parents=True)
            shutil.copy(tree / "build" / part, folder / name / part)
        return folder / name / parts[0]

    old, same = build("old", {}), build("same", {})
    (tree / "bench" / "plant.c").write_text(PLANT)
    return old, same, build("slowed", {"LDLIBS": "-Wl,--wrap=flipdrop_othello_flips"})


def run_trial(old: Path, new: Path, seed: int) -> Trial:
    options = [*WORKLOADS, "--backend", "auto", "--seed", str(seed), "--json", "-"]
    start = time.monotonic()
    done = children.run([FLIPDROP, "compare", old, new, *options], accept=(EXIT_WELL, EXIT_FINDING))
    record = parse_comparison(Field(FLIPDROP, "", json.loads(done.stdout)))
    return Trial(done.status == EXIT_FINDING, record.benchmarks, time.monotonic() - start)


@contextmanager
def load(processes: int) -> Iterator[None]:
    with ExitStack() as stack:
        command = [sys.executable, "-c", CHURN]
        loaders = [stack.enter_context(children.Child(command)) for _ in range(processes)]
        yield
        if any(loader.poll() is not None for loader in loaders):
            raise Trouble("the load ended before the trials did")


def count_alarms(what: str, old: Path, same: Path, runs: int) -> bool:
    trials = [run_trial(old, same, seed) for seed in range(runs)]
    alarms = sum(trial.failed for trial in trials)
    _print(f"{what}: {alarms} false alarms", trials, [row for t in trials for row in t.changes])
    return alarms <= ALLOWED_ALARMS * runs


def count_catches(old: Path, slowed: Path, runs: int) -> bool:
    trials = [run_trial(old, slowed, seed) for seed in range(runs)]
    catches = sum(trial.failed and trial.blamed() == [SLOWED] for trial in trials)
    rows = [row for trial in trials for row in trial.changes if row.name.startswith(SLOWED)]
    _print(f"10% planted in {SLOWED}: caught and blamed rightly {catches} times", trials, rows)
    return catches >= NEEDED_CATCHES * runs


def _print(headline: str, trials: list[Trial], rows: list[Change]) -> None:
    if not trials:
        return
    percents = [100 * (row.ratio - 1) for row in rows if row.ratio]
    unclear = sum(row.verdict is Verdict.INCONCLUSIVE for row in rows)
    seconds = [trial.seconds for trial in trials]
    print(
        f"{headline} in {len(trials)} runs\n"
        f"  estimates from {min(percents):+.1f}% to {max(percents):+.1f}%, "
        f"median {statistics.median(percents):+.1f}%; {unclear} of {len(rows)} inconclusive\n"
        f"  a run took {statistics.fmean(seconds):.1f} s on average, {max(seconds):.1f} s at most",
        flush=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="make measure-gate GATE_FLAGS=", description=__doc__)
    for name, default, meaning in (
        ("--quiet", 100, "runs of a build against itself"),
        ("--loaded", 100, "the same, beside a load"),
        ("--loaders", 1, "processes that make that load"),
        ("--planted", 20, "runs against a copy that is 10%% slower in one kernel"),
    ):
        words = f"{meaning} (default: {default})"
        parser.add_argument(name, type=whole_number, default=default, metavar="N", help=words)
    counts = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        old, same, slowed = build_programs(Path(folder))
        met = [count_alarms("quiet", old, same, counts.quiet)]
        with load(counts.loaders):
            met.append(count_alarms("loaded", old, same, counts.loaded))
        met.append(count_catches(old, slowed, counts.planted))
    return EXIT_WELL if all(met) else EXIT_FINDING


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Trouble as trouble:
        print(f"flipdrop: {trouble}", file=sys.stderr)
        sys.exit(EXIT_TROUBLE)
