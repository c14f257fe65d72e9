"""Shares a campaign's time among its targets and fuzzers, and gathers what they find."""

import random
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from flipdrop.fuzz.findings import make_finding
from flipdrop.fuzz.fuzzers import RUNS, Run, Task
from flipdrop.fuzz.programs import TITLES, Build, inputs_in, store_input
from flipdrop.fuzz.record import Record
from flipdrop.records.campaigns import Progress

SHORTEST_TURN = 0.5
_LONGEST_TURN = 300
_TURN_WORTH_HALVING = 20  # a second round lets each fuzzer build on the other's finds
_POLL_SECONDS, _SAMPLE_SECONDS, _LOG_SECONDS = 0.02, 1, 10


@dataclass(frozen=True)
class Plan:
    builds: list[Build]
    targets: list[str]
    backend: str | None
    seeds: Path
    folder: Path
    seconds: float
    jobs: int

    def turns(self) -> list[tuple[Build, str]]:
        one_round = [(build, target) for build in self.builds for target in self.targets]
        each = self.seconds * self.jobs / len(one_round)
        rounds = 1 if each < _TURN_WORTH_HALVING else max(2, round(each / _LONGEST_TURN))
        turns = one_round * rounds
        # Where there is time, every job gets as many turns, so that none ends up idle.
        spare = -len(turns) % self.jobs if each >= 2 * SHORTEST_TURN else 0
        return turns + (one_round * self.jobs)[:spare]


class Campaign:
    def __init__(self, plan: Plan, record: Record, chance: random.Random) -> None:
        self.plan, self.record, self.chance = plan, record, chance
        self.waiting = plan.turns()
        self.running: dict[Run, Progress] = {}
        self.found: list[str] = []
        self.failures: list[str] = []
        self.interrupted = False
        self.runs = 0
        self.started = self.last_sample = self.last_shown = time.monotonic()

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def run(self) -> None:
        status = "failed"
        try:
            while (self.waiting or self.running) and not self.interrupted:
                self._tend()
                time.sleep(_POLL_SECONDS)
            for run in self.running:
                run.interrupt()
            for run in list(self.running):
                self._finish(run)
            status = "interrupted" if self.interrupted else "complete"
        finally:
            for run in self.running:
                run.close()
            self._clear_line()
            self.record.write("failed" if self.failures else status, self.elapsed())

    def _tend(self) -> None:
        for run in [run for run in self.running if run.has_ended()]:
            self._finish(run)
        while self.waiting and len(self.running) < self.plan.jobs:
            self._start()
        if time.monotonic() - self.last_sample >= _SAMPLE_SECONDS:
            self.last_sample = time.monotonic()
            for run in self.running:
                self._sample(run)
            self.record.write("running", self.elapsed())
            self._show_progress()

    def _start(self) -> None:
        left = self.plan.seconds - self.elapsed()
        promised = sum(max(0, run.task.seconds - run.seconds) for run in self.running)
        fair = (left * self.plan.jobs - promised) / len(self.waiting)
        build, target = self.waiting.pop(0)
        seconds = max(SHORTEST_TURN, min(left, fair))
        task = Task(build, target, self.plan.backend, self.chance.randrange(1, 2**31), seconds)
        kind = RUNS[build.kind]
        folder = self.plan.folder / "work" / f"{target}-{build.kind}-{len(self.waiting)}"
        inputs = self._inputs(target, int(seconds * kind.INPUTS_A_SECOND))
        self.running[kind(task, inputs, folder)] = Progress(0, 0, 0, 0)

    def _inputs(self, target: str, most: int) -> list[Path]:
        """Earlier findings, and as much of the corpora as a turn has time to load."""
        known = inputs_in(self.plan.seeds / target)
        known += inputs_in(self.plan.folder / "corpus" / target)
        findings = sorted((self.plan.folder / "findings").glob(f"{target}-*/input"))
        return findings + self.chance.sample(known, min(most, len(known)))

    def _sample(self, run: Run) -> None:
        before, now = self.running[run], run.progress()
        if now.runs > before.runs:
            self.record.add_progress(run.task.target, run.task.build.kind, before, now)
            self.runs += now.runs - before.runs
            self.running[run] = now

    def _finish(self, run: Run) -> None:
        run.close()
        self._sample(run)
        ran = self.running.pop(run).runs
        for path in run.new_inputs():
            store_input(self.plan.folder / "corpus" / run.task.target, path.read_bytes())
        if run.failing_inputs():
            self._report(run)
        elif not self.interrupted and (ran == 0 or run.seconds < min(run.task.seconds, 1) / 2):
            self._give_up(run)

    def _report(self, run: Run) -> None:
        finding = make_finding(run, self.plan.folder)
        self._clear_line()
        if finding is None:
            print(f"An input of {run.task.target} was slow only once.", file=sys.stderr)
            return
        # Its other turns would only stop at the same fault.
        self.waiting = [turn for turn in self.waiting if turn[1] != run.task.target]
        self.record.add_finding(finding)
        if finding["id"] not in self.found:
            self.found.append(finding["id"])
            report = self.plan.folder / finding["files"]["report"]
            print(report.read_text(errors="replace"), flush=True)

    def _give_up(self, run: Run) -> None:
        kind = run.task.build.kind
        self.waiting = [turn for turn in self.waiting if turn[0].kind != kind]
        ending = "\n".join(run.read("log").strip().splitlines()[-6:])
        self.failures.append(
            f"{TITLES[kind]} did not run {run.task.target}; {run.folder / 'log'} ends:\n{ending}"
        )

    def _clear_line(self) -> None:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def _show_progress(self) -> None:
        on_terminal = sys.stderr.isatty()
        if on_terminal or time.monotonic() - self.last_shown >= _LOG_SECONDS:
            self.last_shown = time.monotonic()
            self._clear_line()
            targets = " ".join(run.task.target for run in list(self.running)[:2])
            line = f"{self.elapsed():.0f}/{self.plan.seconds:.0f} s, {self.runs:,} runs, "
            line += f"{len(self.found)} found: {targets}"
            print(line, end="" if on_terminal else "\n", file=sys.stderr, flush=True)
