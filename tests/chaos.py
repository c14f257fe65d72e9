"""Kills, stops or starves a command's processes at a random moment, and judges what follows.

No run may pass with work undone, blame right code, leave a process, or spoil the next run.
A seed fixes the command, the blow, the moment and the choice among the processes.
"""

import contextlib
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness import processes

ROOT = Path(__file__).resolve().parent.parent
PATIENCE_SECONDS = 120
PAUSE_SECONDS = 0.6  # longer than the --time-limit that `check` is given
WRONG = """
#define candidate_othello8_flips right_flips
#include "right.c"
#undef candidate_othello8_flips
uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square)
{
    return right_flips(mover, opponent, square) & ~(square == 9 ? UINT64_C(1) << 18 : 0);
}
"""


def record(path):
    return json.loads(path.read_text())


def checked(folder, _flipdrop):
    check = record(folder / "out.json")
    assert check["status"] == "passed" and all(row["cases"] for row in check["targets"])
    return [(row["target"], row["backend"], row["status"]) for row in check["targets"]]


def timed(folder, _flipdrop):
    rows = record(folder / "out.json")["benchmarks"]
    assert all(row["samples"] for row in rows)
    return sorted((row["name"], row["output_digest"]) for row in rows)


def compared(folder, _flipdrop):
    rows = record(folder / "out.json")["benchmarks"]
    assert all(row["pairs"] for row in rows)
    return sorted(row["name"] for row in rows)


def fuzzed(folder, _flipdrop):
    campaign = record(folder / "out/campaign.json")
    (row,) = campaign["targets"]
    assert campaign["status"] == "complete" and row["runs"] and row["seconds"] >= 0.4
    return campaign["findings"]


def merged_count(folder, flipdrop):
    return flipdrop("cluster", "merge", folder / "job").stdout


def merged_campaign(folder, flipdrop):
    shutil.rmtree(folder / "out", ignore_errors=True)
    flipdrop("cluster", "merge", folder / "job", "--out", folder / "out")
    return fuzzed(folder, flipdrop)


def merged_check(folder, flipdrop):
    (folder / "out.json").unlink(missing_ok=True)
    flipdrop("cluster", "merge", folder / "job", "--out", folder / "out.json")
    return checked(folder, flipdrop)


class Scenario(NamedTuple):
    command: str
    work: Callable | None  # what a pass did, which must be what a calm run does; None if faulty


CHECK = "check othello6.flips --time 0.2 --time-limit 0.5"
FUZZ = "fuzz othello6.flips --jobs 1 --time 0.6 --fuzzer"
SHARD = "cluster run job --shard 0/1 --"
CANDIDATE = "check othello8.flips --time 0.2 --candidate"
SCENARIOS = {
    "check": Scenario(f"{CHECK} --json out.json", checked),
    "libfuzzer": Scenario(f"{FUZZ} libfuzzer --out out", fuzzed),
    "bench": Scenario("bench othello6.moves --time 0.2 --json out.json", timed),
    "compare": Scenario(
        "compare {program} {program} othello6.moves/portable --threshold 900 --time 0.2 "
        "--json out.json", compared,
    ),
    "perft-shard": Scenario(f"{SHARD} othello perft 11", merged_count),
    "afl": Scenario(f"{FUZZ} afl --out out", fuzzed),
    "fuzz-shard": Scenario(f"{SHARD} {FUZZ} libfuzzer", merged_campaign),
    "check-shard": Scenario(f"{SHARD} {CHECK}", merged_check),
    # Each trial has a copy of its own, so the blow may land on a compiler.
    "candidate": Scenario(f"{CANDIDATE} right.c --json out.json", checked),
    "faulty-candidate": Scenario(f"{CANDIDATE} {{shared}}/wrong.c", None),
}


def send(victims, number):
    for victim in victims:
        with contextlib.suppress(ProcessLookupError):
            os.kill(victim, number)


def pause(victims, seconds=PAUSE_SECONDS):
    send(victims, signal.SIGSTOP)
    time.sleep(seconds)
    send(victims, signal.SIGCONT)


def starve(victims):
    """Leaves them a twentieth of the time."""
    for _ in range(6):
        pause(victims, PAUSE_SECONDS / 6)
        time.sleep(PAUSE_SECONDS / 120)


def fill_disk(victims):
    for victim in victims:
        with contextlib.suppress(ProcessLookupError):
            resource.prlimit(victim, resource.RLIMIT_FSIZE, (0, 0))


BLOWS = {
    "kill": lambda victims: send(victims, signal.SIGKILL),
    "terminate": lambda victims: send(victims, signal.SIGTERM),
    "pause": pause,
    "starve": starve,
    "fill-disk": fill_disk,
}
HARMLESS = ("pause", "starve")  # after which the job must still be done


class Trial(NamedTuple):
    scenario: str
    blow: str
    seed: int

    def __str__(self):
        return f"{self.scenario}-{self.blow}-{self.seed}"


def trials(count, scenarios=tuple(SCENARIOS)):
    """Fifty in a row pair every scenario with every blow. FLIPDROP_CHAOS_SEED gives others."""
    first, blows = int(os.environ.get("FLIPDROP_CHAOS_SEED", 0)), list(BLOWS)
    for seed in range(first, first + count):
        rounds, place = divmod(seed, len(scenarios))
        yield Trial(scenarios[place], blows[(place + rounds) % len(blows)], seed)


class Arena:
    def __init__(self, flipdrop, build, folder):
        self.flipdrop, self.program, self.folder = flipdrop, build / "flipdrop", folder
        self.calm = {}  # by scenario: how long it takes, and its work
        shutil.copy(ROOT / "docs/examples/candidate.c", folder / "right.c")
        (folder / "wrong.c").write_text(WRONG)

    def hold(self, trial):
        scenario, chance = SCENARIOS[trial.scenario], random.Random(trial.seed)
        verdict = 0 if scenario.work else 1
        seconds, work = self.calm.get(trial.scenario) or self._calmly(trial.scenario, verdict)
        delay, story = chance.uniform(0, seconds), None
        while story is None:  # it ended before the blow
            folder = self._new_folder()
            status, story = self._run(scenario, folder, (delay, BLOWS[trial.blow], chance))
            delay /= 2
        assert status != 1 - verdict, f"a false verdict\n{story}"
        assert "Traceback" not in story and "internal error" not in story, story
        if status != verdict:
            assert trial.blow not in HARMLESS, f"a delay made it fail\n{story}"
            status, again = self._run(scenario, folder)
            story += f"\nand then:\n{again}"
            assert status == verdict, f"the next run was spoilt\n{story}"
        assert not scenario.work or scenario.work(folder, self.flipdrop) == work, story

    def _new_folder(self):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        shutil.copy(self.folder / "right.c", folder)
        return folder

    def _calmly(self, name, verdict):
        scenario, folder, started = SCENARIOS[name], self._new_folder(), time.monotonic()
        status, story = self._run(scenario, folder, patience=900)  # it may build the fuzzers
        assert status == verdict, story
        if "Building the instrumented" in story:
            return self._calmly(name, verdict)
        seconds = time.monotonic() - started
        self.calm[name] = seconds, scenario.work and scenario.work(folder, self.flipdrop)
        return self.calm[name]

    def _run(self, scenario, folder, attack=None, patience=PATIENCE_SECONDS):
        """Returns the status and an account, which is None if the attack came too late."""
        places = {"program": self.program, "shared": self.folder}
        command = [self.program, *(word.format(**places) for word in scenario.command.split())]
        pipes = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        with _nothing_left(), subprocess.Popen(command, cwd=folder, **pipes) as process:
            try:
                struck = _strike(process, *attack) if attack else "nothing"
                said = process.communicate(timeout=patience)[0].decode(errors="replace")
            finally:
                process.kill()
        story = f"in {folder}: struck {struck}; status {process.returncode}:\n{said}"
        return process.returncode, struck and story


def _strike(process, delay, blow, chance):
    time.sleep(delay)
    if process.poll() is not None:
        return None
    family = [process.pid, *filter(_is_alive, processes.descendants(process.pid))]
    # Mostly one child; sometimes the command itself, or everything at once, as a scheduler does.
    one_child = [chance.choice(family[1:] or family)]
    victims = chance.choice([one_child, one_child, family[-1:], family[:1], family])
    names = [f"{_name(victim)} ({family.index(victim)} of {len(family)})" for victim in victims]
    blow(victims)
    return f"{', '.join(names)} after {delay:.2f} s"


def _stat(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text(errors="replace")
    return "(gone) Z"


def _name(process):
    return _stat(process).partition("(")[2].rpartition(")")[0]


def _is_alive(process):
    return _stat(process).rpartition(")")[2].split()[0] not in "ZX"


@contextlib.contextmanager
def _nothing_left():
    """Adopts the orphans of what starts inside, which must all end by themselves."""
    others = set(processes.descendants(os.getpid()))
    processes.adopt_orphans()

    def ours():
        return set(processes.descendants(os.getpid())) - others

    try:
        yield
        deadline = time.monotonic() + PATIENCE_SECONDS / 6
        while left := list(filter(_is_alive, ours())):
            assert time.monotonic() < deadline, f"left behind: {list(map(_stat, left))}"
            time.sleep(0.01)
    finally:
        while left := ours():
            send(left, signal.SIGKILL)
            for process in left:
                with contextlib.suppress(ChildProcessError):
                    os.waitpid(process, os.WNOHANG)
        processes.adopt_orphans(False)
