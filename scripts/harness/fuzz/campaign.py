"""Runs a campaign's turns, and gathers what they find."""

import contextlib
import random
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from harness.fuzz import schedule
from harness.fuzz.findings import make_finding
from harness.fuzz.folder import Folder
from harness.fuzz.fuzzers import RUNS, Run, Task, text_of
from harness.fuzz.programs import TITLES, Build, inputs_in
from harness.fuzz.record import Record
from harness.fuzz.schedule import Lane
from harness.processors import processors
from harness.program import Stopped, uninterrupted
from harness.records.campaigns import Progress
from harness.records.fields import visible

MOST_RESTARTS = 3
_POLL_SECONDS, _SAMPLE_SECONDS, _LOG_SECONDS = 0.02, 1, 10
_SHOWN_LINES = 6


@dataclass(frozen=True)
class Setup:
    builds: dict[str, Build]  # by fuzzer
    backend: str | None
    seeds: list[Path]  # corpora to start from
    folder: Folder


@dataclass
class _Turn:
    run: Run
    suspects: list[Path]
    recorded: Progress = Progress(0, 0, 0, 0)


class CampaignRun:
    def __init__(
        self, setup: Setup, lanes: list[Lane], record: Record, chance: random.Random
    ) -> None:
        self._setup, self._lanes, self._record, self._chance = setup, lanes, record, chance
        self._turns: dict[Lane, _Turn] = {}
        self._working_fuzzers: set[str] = set()
        self._broken_fuzzers: set[str] = set()
        self._given_up: list[schedule.Share] = []
        self._started = self._last_sample = self._last_shown = time.monotonic()
        self.planned_seconds = max(lane.seconds for lane in lanes)
        self.status = "running"
        self.found: dict[str, str] = {}  # the target, by the finding's id
        self.failures: list[str] = []
        self.fuzzed: set[str] = set()
        self.runs = self.cases = self.restarts = 0

    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def run(self) -> None:
        status = "failed"
        try:
            self._write()
            while any(lane.shares for lane in self._lanes):
                with uninterrupted():
                    self._tend()
                time.sleep(_POLL_SECONDS)
            status = "complete"
        except Stopped:
            self.status = status = "interrupted"
            self._stop()
        finally:
            with uninterrupted():
                for turn in self._turns.values():
                    turn.run.child.close()
                self._clear_line()
                self.status = "failed" if self.failures else status
                self._write()

    def _stop(self) -> None:
        with uninterrupted():
            for turn in self._turns.values():
                turn.run.interrupt()
            for lane in list(self._turns):
                self._finish(lane)

    def _tend(self) -> None:
        for lane in self._lanes:
            if lane in self._turns and self._turns[lane].run.has_ended():
                self._finish(lane)
            if lane.shares and lane not in self._turns:
                if lane.shares[0].target in self.found.values():
                    lane.drop_first()  # it would only stop at the same fault
                elif lane.shares[0].fuzzer in self._broken_fuzzers:
                    self._given_up.append(lane.drop_first())
                else:
                    self._start(lane)
        if time.monotonic() - self._last_sample >= _SAMPLE_SECONDS:
            self._last_sample = time.monotonic()
            for turn in self._turns.values():
                self._sample(turn)
            self._write()
            self._show_progress()

    def _start(self, lane: Lane) -> None:
        share, folder = lane.shares[0], self._setup.folder
        target, kind = share.target, RUNS[share.fuzzer]
        seed = self._chance.randrange(1, 2**31)
        build = self._setup.builds[share.fuzzer]
        task = Task(build, target, self._setup.backend, seed, share.next_turn)
        task = replace(task, least_share=task.least_share * min(1, processors() / len(self._lanes)))
        seeds = [path for corpus in self._setup.seeds for path in inputs_in(corpus / target)]
        known = [] if share.skips_corpus else seeds + folder.corpus(target)
        loadable = min(len(known), int(task.seconds * kind.INPUTS_A_SECOND))
        suspects = folder.suspects(target)
        inputs = suspects + folder.findings(target) + self._chance.sample(known, loadable)
        run = kind(task, inputs, folder.new_scratch(target, share.fuzzer))
        self._turns[lane] = _Turn(run, suspects)

    def _sample(self, turn: _Turn) -> None:
        before, now, task = turn.recorded, turn.run.progress(), turn.run.task
        now = replace(now, runs=max(before.runs, now.runs))
        if now.runs > before.runs or now.cases > before.cases:
            self._record.add_progress(task.target, task.build.kind, before, now)
            self.fuzzed.add(task.target)
            self.runs += now.runs - before.runs
            self.cases += now.cases - before.cases
            turn.recorded = now

    def _finish(self, lane: Lane) -> None:
        turn, share, folder = self._turns[lane], lane.shares[0], self._setup.folder
        run = turn.run
        run.close()
        self._sample(turn)
        folder.add_inputs(share.target, run.new_in(run.folder))
        is_found = bool(run.failing_inputs()) and self._look_into(run)
        is_stopped = self.status == "interrupted"
        mishap = None if is_found or is_stopped else run.mishap()
        if not (mishap or is_stopped or run.failing_inputs()):
            folder.acquit(share.target, turn.suspects)
        share.skips_corpus = bool(mishap) and any(map(run.is_hang, run.failing_inputs()))
        del self._turns[lane]
        log = folder.clear(run.folder)
        lane.end_turn(run.seconds, is_cut_short=is_stopped or bool(mishap))
        share.mishaps = share.mishaps + 1 if mishap else 0
        if mishap:
            self._restart_or_give_up(lane, mishap, log)
        else:
            self._working_fuzzers.add(share.fuzzer)

    def _restart_or_give_up(self, lane: Lane, mishap: str, log: Path) -> None:
        share = lane.shares[0]
        event = f"{TITLES[share.fuzzer]} {mishap} on {share.target}"
        if share.mishaps <= MOST_RESTARTS:
            self.restarts += 1
            self._clear_line()
            print(f"{event}; restarting it for the rest of its time.", file=sys.stderr)
            return
        self._given_up.append(lane.drop_first())
        if share.fuzzer not in self._working_fuzzers:
            self._broken_fuzzers.add(share.fuzzer)
        ending = text_of(log).strip().splitlines()[-_SHOWN_LINES:]
        lines = [f"{event}, and failed {MOST_RESTARTS} times before that; {log} ends:", *ending]
        self.failures.append("\n  ".join(map(visible, lines)))

    def _look_into(self, run: Run) -> bool:
        """Whether its failing inputs hold a finding."""
        self._write()  # shrinking takes a while
        finding = make_finding(run, self._setup.folder.path)
        self._clear_line()
        if finding is None:
            event = "timed out" if all(map(run.is_hang, run.failing_inputs())) else "failed"
            print(f"An input of {run.task.target} {event}, but passes alone.", file=sys.stderr)
            return False
        self._record.add_finding(finding)
        self.fuzzed.add(run.task.target)
        if finding["id"] not in self.found:
            self.found[finding["id"]] = run.task.target
            self._write()
            report = self._setup.folder.path / finding["files"]["report"]
            print(report.read_text(errors="replace"), flush=True)
        return True

    def _write(self) -> None:
        shares = [share for lane in self._lanes for share in lane.shares]
        owed = schedule.totals([*shares, *self._given_up])
        for lane, turn in self._turns.items():
            share = lane.shares[0]
            owed[share.target, share.fuzzer] -= min(share.seconds, turn.run.seconds)
        each = {row: seconds / len(self._lanes) for row, seconds in owed.items()}
        self._record.write(self.status, self.elapsed(), each)

    def _clear_line(self) -> None:
        if sys.stderr.isatty():
            with contextlib.suppress(OSError):  # the terminal may have hung up
                print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def _show_progress(self) -> None:
        on_terminal = sys.stderr.isatty()
        if on_terminal or time.monotonic() - self._last_shown >= _LOG_SECONDS:
            self._last_shown = time.monotonic()
            self._clear_line()
            targets = " ".join(turn.run.task.target for turn in list(self._turns.values())[:2])
            line = f"{self.elapsed():.0f}/{self.planned_seconds:.0f} s, {self.runs:,} runs, "
            line += f"{len(self.found)} found: {targets}"
            print(line, end="" if on_terminal else "\n", file=sys.stderr, flush=True)
