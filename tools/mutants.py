"""make mutants: plants each fault in a copy, and times how soon it is caught."""

import argparse
import math
import statistics
import sys
import tempfile
import time
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from faults import Mutant, load_faults, plant
from harness import children, program
from harness.__main__ import run
from harness.builds import SOURCES, cached_build, run_make
from harness.fuzz import programs
from harness.fuzz.findings import replay_command
from harness.fuzz.fuzzers import RUNS, Task
from harness.fuzz.programs import TITLES, Build
from harness.program import EXIT_FINDING, EXIT_WELL, Trouble

EXAMPLES = "  make mutants OPTIONS=--quick\n  make mutants OPTIONS='column-* --seed 3'"
_CHECK = "build/libexec/flipdrop/flipdrop-check"


class Catch(NamedTuple):
    seconds: float = math.inf
    remark: str = ""

    def __str__(self) -> str:
        remark = f" ({self.remark})" if self.remark else ""
        return "missed" if self.seconds == math.inf else f"{self.seconds:.2f} s{remark}"


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = program.new_parser("mutants", str(__doc__), EXAMPLES)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN", help="globs over the faults' names")
    add("--quick", action="store_true", help="only the few that CI plants")
    add("--by", action="append", choices=("check", *TITLES), help="default: all three")
    add("--backend", metavar="NAME", help="whose kernels get the fault (default: the best)")
    add("--time", type=program.positive_number, default=60, metavar="SECONDS")
    add("--seed", type=program.whole_number, default=0, metavar="S",
        help="for check and libFuzzer (default 0)")
    return parser.parse_intermixed_args(arguments)


def _by_check(fault: Mutant, tree: Path, options: argparse.Namespace) -> Catch:
    check = Build(tree, "libfuzzer").check if options.quick else tree / _CHECK
    command = [str(check), fault.target, "--seed", str(options.seed)]
    command += ["--corpus", str(programs.shipped_corpus())]
    stages: dict[str, list[str]] = {"": []}
    if fault.is_rare:  # it tests the bulk stage only if the quick stage misses it
        stages = {"quick": ["--time", "0"], "bulk": []}
    for stage, limit in stages.items():
        started = time.monotonic()
        if children.run(command + limit, accept=(EXIT_WELL, EXIT_FINDING)).status == EXIT_FINDING:
            return Catch(time.monotonic() - started, stage)
    return Catch()


def _by_fuzzer(fault: Mutant, faulty: Build, sound: Build, options: argparse.Namespace) -> Catch:
    task = Task(faulty, fault.target, None, options.seed % 2**30 + 1, options.time)
    fuzzer = RUNS[faulty.kind](task, [], faulty.tree / "work" / faulty.kind)
    try:
        while not fuzzer.has_ended() and not fuzzer.failing_inputs():
            time.sleep(0.005)
    finally:
        fuzzer.close()
    if not fuzzer.failing_inputs():
        return Catch()
    # The fault is real, and the cause, if the same input passes without it.
    command = replay_command(sound, fault.target, None, fuzzer.failing_inputs()[0])
    done = children.run(command, accept=children.ANY_STATUS)
    if done.status != EXIT_WELL:
        raise Trouble(f"an input fails even without {fault.name}:\n{done.output}{done.errors}")
    runs = fuzzer.progress().runs
    return Catch(fuzzer.seconds, f"{runs:,}" if runs else "")


def _goal(catcher: str, options: argparse.Namespace) -> str:
    if catcher != "check":
        return f"with-{catcher}"
    # The quick set saves a whole build by taking the `check` that comes with a fuzzer.
    return "with-libfuzzer" if options.quick else _CHECK


def _hunt(fault: Mutant, catcher: str, sound: Path, options: argparse.Namespace) -> Catch:
    with tempfile.TemporaryDirectory(prefix="flipdrop-") as scratch:
        tree = Path(scratch, "tree")
        plant(fault, sound, tree, options.backend)
        run_make(tree, [_goal(catcher, options)], programs.runnable_only())
        if catcher == "check":
            return _by_check(fault, tree, options)
        return _by_fuzzer(fault, Build(tree, catcher), Build(sound, catcher), options)


def _catchers(fault: Mutant, options: argparse.Namespace) -> list[str]:
    return [catcher for catcher in options.by if catcher == "check" or not fault.is_rare]


def _chosen_faults(options: argparse.Namespace) -> list[Mutant]:
    faults = load_faults()
    for fault in faults:
        fault.planted(SOURCES)
    faults = [fault for fault in faults if fault.quick or not options.quick]
    faults = [fault for fault in faults if _catchers(fault, options)]
    for pattern in options.patterns:
        if not any(fnmatch(fault.name, pattern) for fault in faults):
            raise Trouble(f"no fault for {' or '.join(options.by)} matches {pattern!r}")
    patterns = options.patterns or ["*"]
    faults = [fault for fault in faults if any(fnmatch(fault.name, glob) for glob in patterns)]
    reached = [fault for fault in faults if fault.is_run_by(options.backend)]
    others = ", ".join(fault.name for fault in faults if fault not in reached)
    if not reached:
        raise Trouble(f"{options.backend} does not run the code of {others}; try --backend")
    if others:
        print(f"Skipped, as {options.backend} does not run their code: {others}\n")
    return reached


def _print_row(name: str, target: str, cells: list[object]) -> None:
    rest = "".join(f" {str(cell):>18} |" for cell in cells)
    print(f"| {name:<28} | {target:<16} |{rest}", flush=True)


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    options.by = options.by or ["check", *TITLES]
    options.backend = programs.tested_backends(options.backend or "auto")[0]
    faults = _chosen_faults(options)
    programs.list_targets([fault.target for fault in faults], options.backend)
    goals = {by: _goal(by, options) for by in options.by}
    for kind in TITLES:
        if f"with-{kind}" in goals.values():
            programs.require_fuzzer(kind)
    # One tree for each goal, which `fuzz` shares.
    sound = {
        by: cached_build(f"the programs for {by}", [goal], programs.runnable_only())
        for by, goal in goals.items()
    }

    _print_row("Fault", "Target", [TITLES.get(catcher, catcher) for catcher in options.by])
    _print_row("---", "---", ["---:" for _ in options.by])
    table, missed = [], 0
    for fault in faults:
        row = {by: _hunt(fault, by, sound[by], options) for by in _catchers(fault, options)}
        table.append(row)
        _print_row(fault.name, fault.target, [row.get(by, "not tried") for by in options.by])
        for catcher, catch in row.items():
            excused = catcher == "check" and fault.needs_sanitizer
            missed += catch.seconds == math.inf and not excused
    columns = [[row[by].seconds for row in table if by in row] for by in options.by]
    _print_row("median", "", [Catch(statistics.median(each)) if each else "" for each in columns])
    return EXIT_FINDING if missed else EXIT_WELL


if __name__ == "__main__":
    sys.exit(run(main, sys.argv[1:]))
