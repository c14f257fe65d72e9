"""One stretch of one fuzzer on one target."""

import os
import re
import shutil
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from flipdrop.fuzz.programs import Build, dictionary, environment, inputs_in
from flipdrop.records.campaigns import Progress

HANG_SECONDS = 10
_LONGEST_TRIAL, _LONGEST_TEXT = 512, 4096


@dataclass(frozen=True)
class Task:
    build: Build
    target: str
    backend: str | None
    seed: int
    seconds: float


class Run(ABC):
    """Starts at once, from copies of `inputs`, and keeps its files in `folder`."""

    INPUTS_A_SECOND: int  # how many it can load and still spend most of its time fuzzing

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
        self.started = time.monotonic()
        self.seconds = 0.0
        with open(self.folder / "log", "wb") as log:
            # A session of its own spares it the terminal's Ctrl-C, and gathers its children.
            self.process = subprocess.Popen(
                self.command(),
                cwd=self.folder,
                env=environment(task.target, task.backend)
                | {**task.build.variables, **self.variables()},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def has_ended(self) -> bool:
        self.seconds = time.monotonic() - self.started
        if self.seconds > self.task.seconds + 3 * HANG_SECONDS:
            self.interrupt()
        elif self.seconds > self.task.seconds:
            self.wind_up()
        return self.process.poll() is not None

    def interrupt(self) -> None:
        self.process.send_signal(signal.SIGINT)

    def close(self) -> None:
        """Leaves no process behind, not even the stopped child that AFL++ may forget."""
        self.interrupt()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(3)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def read(self, name: str) -> str:
        path = self.folder / name
        text = path.read_text(errors="replace") if path.exists() else ""
        return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", text)  # AFL++ colours even its logs

    @abstractmethod
    def command(self) -> list[str]:
        ...

    def variables(self) -> dict[str, str]:
        return {}

    def wind_up(self) -> None:
        """Asks it to stop after the present input, so that a hang is still seen."""

    @abstractmethod
    def progress(self) -> Progress:
        ...

    @abstractmethod
    def new_inputs(self) -> list[Path]:
        ...

    @abstractmethod
    def failing_inputs(self) -> list[Path]:
        ...


class LibFuzzerRun(Run):
    INPUTS_A_SECOND = 100

    def command(self) -> list[str]:
        (self.folder / "new").mkdir()
        return [
            str(self.task.build.fuzzer),
            f"-seed={self.task.seed}",
            f"-max_len={self.longest}",
            f"-timeout={HANG_SECONDS}",
            # In case this process dies before it can stop the fuzzer.
            f"-max_total_time={int(self.task.seconds) + 2}",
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

    def wind_up(self) -> None:
        if "INITED" in self.read("log"):
            self.process.send_signal(signal.SIGUSR1)

    def progress(self) -> Progress:
        log = self.read("log")
        lines = re.findall(r"^#(\d+)\s.* ft: (\d+) corp: (\d+)", log, re.MULTILINE)
        runs, features, corpus = map(int, lines[-1]) if lines else (0, 0, 0)
        final = re.search(r"number_of_executed_units: (\d+)", log)
        return Progress(self.seconds, int(final[1]) if final else runs, features, corpus)

    def new_inputs(self) -> list[Path]:
        return inputs_in(self.folder / "new")

    def failing_inputs(self) -> list[Path]:
        return sorted(set(self.folder.glob("failing-*")) - set(self.folder.glob("failing-slow*")))


class AflRun(Run):
    INPUTS_A_SECOND = 10

    def command(self) -> list[str]:
        return [
            *("afl-fuzz", "-i", "inputs", "-o", "out", "-s", str(self.task.seed)),
            *("-V", str(max(1, round(self.task.seconds))), "-G", str(self.longest)),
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
        return {f"AFL_{name}": "1" for name in switches.split()}

    def progress(self) -> Progress:
        """The statistics are written once a minute and at the end, the plot more often."""
        stats = dict(re.findall(r"^(\w+) +: (\d+)", self.read("out/default/fuzzer_stats"), re.M))
        seen = [[int(stats.get(key, 0)) for key in ("execs_done", "edges_found", "corpus_count")]]
        for line in self.read("out/default/plot_data").splitlines()[1:]:
            columns = line.split(", ")
            if len(columns) >= 13 and columns[12]:
                seen.append([int(columns[index]) for index in (11, 12, 3)])
        return Progress(self.seconds, *max(seen))

    def new_inputs(self) -> list[Path]:
        queue = inputs_in(self.folder / "out/default/queue")
        return [path for path in queue if ",orig:" not in path.name]

    def failing_inputs(self) -> list[Path]:
        """Its exit status says nothing, and a seed that fails is only named in the log."""
        pattern = r"orig:(\w+)' results in a (?:crash|timeout)"
        seeds = [self.folder / "inputs" / name for name in re.findall(pattern, self.read("log"))]
        out = self.folder / "out/default"
        return sorted([*seeds, *out.glob("crashes/id:*"), *out.glob("hangs/id:*")])


RUNS: dict[str, type[Run]] = {"afl": AflRun, "libfuzzer": LibFuzzerRun}
