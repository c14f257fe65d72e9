"""One stretch of one fuzzer on one target."""

import re
import shutil
import signal
import struct
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.fuzz.programs import Build, dictionary, inputs_in
from harness.records.campaigns import Progress

HANG_SECONDS = 10
_LONGEST_TRIAL, _LONGEST_TEXT = 512, 4096  # bytes in an input
_LONGEST_OVERRUN = 3 * HANG_SECONDS
_LONGEST_PAUSE, _LAST_WORDS_SECONDS = 10, 3
_PROGRESS = struct.Struct(f"QQ{_LONGEST_TEXT}s")  # as in fuzz/entry.c
_INTERRUPTED = 72  # libFuzzer's exit status
_UNSAVED = "failing-unsaved"
_PLOT_COLUMNS = (11, 12, 3)  # in AFL++'s plot_data: runs, edges and inputs


@dataclass(frozen=True)
class Task:
    build: Build
    target: str
    backend: str | None
    seed: int
    seconds: float
    least_share: float = 0.1  # of a processor; with less, its seconds pass more slowly


class _Move(NamedTuple):
    """The count of cases, and when it was last seen to change."""

    cases: int
    when: float
    spent: float  # on the run's Clock


def text_of(path: Path) -> str:
    text = path.read_text(errors="replace") if path.exists() else ""
    # AFL++ colours even its logs.
    return re.sub(r"\x1b[\[()][0-9;?]*[a-zA-Z]|[\x0e\x0f]", "", text)


class Run(ABC):
    """Starts at once, from copies of `inputs`, and keeps its files in `folder`."""

    INPUTS_A_SECOND: int  # how many it can load and still spend most of its time fuzzing
    SHORTEST_SECONDS: float

    def __init__(self, task: Task, inputs: Sequence[Path], folder: Path) -> None:
        self.task = task
        self.folder = folder.resolve()
        self.dictionary = dictionary(task.target)
        self.longest = _LONGEST_TEXT if self.dictionary else _LONGEST_TRIAL
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "inputs").mkdir(parents=True)
        (self.folder / "inputs" / "zeros").write_bytes(bytes(64))
        for number, path in enumerate(inputs):
            shutil.copyfile(path, self.folder / "inputs" / str(number))
        (self.folder / "cases").write_bytes(bytes(_PROGRESS.size))
        self.seconds = 0.0  # wall time, less what it lost to pauses and starvation
        self._bad_end: str | None = None
        self._lost = self._spent_on_timeout = 0.0
        self._started = self._watched = time.monotonic()
        self._last_move = _Move(0, self._started, 0.0)
        self._variables = {**task.build.environment(task.target, task.backend), **self.variables()}
        with open(self.folder / "log", "wb") as log:
            self.child = children.Child(
                self.command(), cwd=self.folder, stdout=log, stderr=log,
                env={**self._variables, "FLIPDROP_FUZZ_CASES": str(self.folder / "cases")},
            )
        self._clock = children.Clock(self.child, _LONGEST_PAUSE)

    def has_ended(self) -> bool:
        """To be asked at least once a tick, until it says yes."""
        now = time.monotonic()
        try:
            if now - self._watched >= children.TICK_SECONDS:
                self._watch(now)
        except children.Paused:
            self._bad_end = "was paused, and never continued"
            return True
        self.seconds = max(self.seconds, now - self._started - self._lost)
        if (status := self.child.poll()) is not None:
            self._bad_end = children.describe(status) if status else None
            return True
        if self.seconds > self.task.seconds + _LONGEST_OVERRUN:
            if now - self._last_move.when > _LONGEST_OVERRUN:
                self._bad_end = "stopped making progress"
            return True
        if self.seconds > self.task.seconds:
            self.wind_up()
        return False

    def _watch(self, now: float) -> None:
        self._watched, spent = now, self._clock.seconds()
        # The clock starts a tick late, which must not look like starvation.
        earned = (spent + children.TICK_SECONDS / 2) / self.task.least_share
        self._lost = max(self._clock.paused_seconds, now - self._started - earned)
        cases, last = self.cases(), self._last_move
        if cases != last.cases:
            self._last_move = _Move(cases, now, spent)
        elif cases and now - last.when > HANG_SECONDS / 2:
            self._spent_on_timeout = max(self._spent_on_timeout, spent - last.spent)

    def interrupt(self) -> None:
        self.child.send_signal(signal.SIGINT)

    def close(self) -> None:
        """Gives it a moment to write its statistics."""
        with self.child:
            self.interrupt()
            self.child.poll(_LAST_WORDS_SECONDS)

    def read(self, name: str) -> str:
        return text_of(self.folder / name)

    def cases(self) -> int:
        return self._shared_progress()[0]

    def _shared_progress(self) -> tuple[int, bytes]:
        """The cases compared, and the input that is being run, if any."""
        cases, size, data = _PROGRESS.unpack((self.folder / "cases").read_bytes())
        return cases, data[:size]

    def failing_inputs(self) -> list[Path]:
        return self.failing_in(self.folder)

    def mishap(self) -> str | None:
        """Why its time cannot count as done, given that it made no finding."""
        failing = self.failing_inputs()
        if not all(map(self.is_hang, failing)):
            return "lost a process, on an input that passes alone"
        if not self.progress().runs:
            return "timed out at its start" if failing else self._bad_end or "ran nothing"
        if failing:
            return None
        return self._bad_end or (None if self.cases() else "compared nothing")

    def vouches_for(self, path: Path) -> bool:
        """Whether the code is at fault even if this input does not fail alone. It is not if a
        signal from outside, a pause or a busy machine could explain the failure."""
        if not self.is_hang(path):
            return self.is_own_crash(path)
        if self._spent_on_timeout < 1:
            return False
        try:  # slow code would take as long again
            command, limit = [self.task.build.fuzzer, path], self._spent_on_timeout / 3
            children.run(command, env=self._variables, cwd=self.folder, limit=limit)
        except (children.Hung, children.Failed):
            return False
        return True

    @abstractmethod
    def command(self) -> list[str]:
        ...

    @abstractmethod
    def variables(self) -> dict[str, str]:
        ...

    def wind_up(self) -> None:
        """Asks it to stop after the present input, so that a hang is still seen."""

    @abstractmethod
    def progress(self) -> Progress:
        ...

    @abstractmethod
    def is_hang(self, path: Path) -> bool:
        ...

    @staticmethod
    @abstractmethod
    def is_own_crash(path: Path) -> bool:
        ...

    @staticmethod
    @abstractmethod
    def new_in(folder: Path) -> list[Path]:
        ...

    @staticmethod
    @abstractmethod
    def failing_in(folder: Path) -> list[Path]:
        ...


class LibFuzzerRun(Run):
    INPUTS_A_SECOND = 100
    SHORTEST_SECONDS = 0.5

    def command(self) -> list[str]:
        (self.folder / "new").mkdir()
        return [
            str(self.task.build.fuzzer),
            f"-seed={self.task.seed}",
            f"-max_len={self.longest}",
            f"-timeout={HANG_SECONDS}",
            f"-max_total_time={int(self.task.seconds) + 2}",  # in case we are paused
            "-handle_xfsz=0",  # or a log that reaches `ulimit -f` may pass for a crash
            *([f"-dict={self.dictionary}"] if self.dictionary else []),
            "-len_control=0",
            "-entropic_scale_per_exec_time=1",
            "-print_funcs=0",
            "-print_final_stats=1",
            "-artifact_prefix=failing-",
            "new",
            "inputs",
        ]

    def variables(self) -> dict[str, str]:
        # The report is made afterwards, from the shrunk input.
        return {"ASAN_OPTIONS": "symbolize=0:malloc_context_size=0"}

    def close(self) -> None:
        """Keeps the input that libFuzzer died on without saving, as when ASan itself crashes."""
        super().close()
        status, unfinished = self.child.poll(), self._shared_progress()[1]
        is_stopped = status is None or status == _INTERRUPTED or children.was_killed(status)
        if unfinished and not is_stopped and not self.failing_inputs():
            (self.folder / _UNSAVED).write_bytes(unfinished)

    def wind_up(self) -> None:
        if "INITED" in self.read("log"):
            self.child.send_signal(signal.SIGUSR1)

    def progress(self) -> Progress:
        log = self.read("log")
        lines = re.findall(r"^#(\d+)\s.* ft: (\d+) corp: (\d+)", log, re.MULTILINE)
        runs, features, corpus = map(int, lines[-1]) if lines else (0, 0, 0)
        final = re.search(r"number_of_executed_units: (\d+)", log)
        runs = int(final[1]) if final else runs
        return Progress(self.seconds, runs, features, corpus, self.cases())

    def is_hang(self, path: Path) -> bool:
        return path.name.startswith("failing-timeout")

    @staticmethod
    def is_own_crash(path: Path) -> bool:
        """libFuzzer saves no input when it is killed, so those that it saved are real crashes."""
        return path.name != _UNSAVED

    @staticmethod
    def new_in(folder: Path) -> list[Path]:
        return inputs_in(folder / "new")

    @staticmethod
    def failing_in(folder: Path) -> list[Path]:
        return sorted(set(folder.glob("failing-*")) - set(folder.glob("failing-slow*")))


class AflRun(Run):
    INPUTS_A_SECOND = 10
    SHORTEST_SECONDS = 1  # its -V takes whole seconds

    def command(self) -> list[str]:
        return [
            # Given a seed, it would ignore how long inputs take, and dwell on the longest batches.
            *("afl-fuzz", "-i", "inputs", "-o", "out", "-V", str(max(1, round(self.task.seconds)))),
            *(["-x", str(self.dictionary)] if self.dictionary else []),
            # The one program is built with CmpLog, and serves for it too.
            *("-t", str(1000 * HANG_SECONDS), "-c", "0", "--", str(self.task.build.fuzzer)),
        ]

    def variables(self) -> dict[str, str]:
        switches = (
            "NO_UI NO_AFFINITY SKIP_CPUFREQ I_DONT_CARE_ABOUT_MISSING_CRASHES FAST_CAL "
            "IGNORE_UNKNOWN_ENVS "  # or it sleeps for two seconds over any that the user has set
            "DISABLE_TRIM CMPLOG_ONLY_NEW BENCH_UNTIL_CRASH NO_CRASH_README EXIT_ON_SEED_ISSUES"
        )
        # Not the option -G, which releases before 4.01c refuse.
        limit = {"AFL_INPUT_LEN_MAX": str(self.longest)}
        return {f"AFL_{name}": "1" for name in switches.split()} | limit

    def progress(self) -> Progress:
        """The statistics are written once a minute and at the end, the plot more often."""
        stats = dict(re.findall(r"^(\w+) +: (\d+)", self.read("out/default/fuzzer_stats"), re.M))
        seen = [[int(stats.get(key, 0)) for key in ("execs_done", "edges_found", "corpus_count")]]
        for line in self.read("out/default/plot_data").splitlines()[1:]:
            columns = line.split(", ")
            if len(columns) > max(_PLOT_COLUMNS) and columns[max(_PLOT_COLUMNS)]:
                seen.append([int(columns[index]) for index in _PLOT_COLUMNS])
        runs, edges, corpus = max(seen)
        return Progress(self.seconds, runs, edges, corpus, self.cases())

    def is_hang(self, path: Path) -> bool:
        timed_out = f"orig:{path.name}' results in a timeout"
        return path.parent.name == "hangs" or timed_out in self.read("log")

    @staticmethod
    def is_own_crash(path: Path) -> bool:
        """It takes any fatal signal for a crash, and does not say which one a seed got."""
        fatal = re.search(r",sig:(\d+)", path.name)
        return fatal is not None and not children.was_killed(-int(fatal[1]))

    @staticmethod
    def new_in(folder: Path) -> list[Path]:
        queue = inputs_in(folder / "out/default/queue")
        return [path for path in queue if ",orig:" not in path.name]

    @staticmethod
    def failing_in(folder: Path) -> list[Path]:
        """Its exit status says nothing, and a seed that fails is only named in the log."""
        pattern = r"orig:(\w+)' results in a (?:crash|timeout)"
        seeds = [folder / "inputs" / name for name in re.findall(pattern, text_of(folder / "log"))]
        out = folder / "out/default"
        return sorted([*seeds, *out.glob("crashes/id:*"), *out.glob("hangs/id:*")])


RUNS: dict[str, type[Run]] = {"afl": AflRun, "libfuzzer": LibFuzzerRun}
