"""A runaway is stopped and leaves nothing behind. Each one here also ends by itself."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from stressing import notes, shown_size, solution, stress

SPIN = "end = time.time() + 60\n    while time.time() < end: pass"


def runaway(folder, body, name="blocks.py"):
    path = folder / name
    path.write_text(f"import os, time\ndef solution(board):\n    {body}\n")
    return path


def with_orphan(folder, then):
    """Leaves a process in a session of its own, whose id it adds to the file `orphans`."""
    body = f"""if (child := os.fork()) == 0:
        os.setsid()
        if orphan := os.fork():
            print(orphan, file=open({str(folder / "orphans")!r}, "a"), flush=True)
        else:
            time.sleep(60)
        os._exit(0)
    os.waitpid(child, 0)
    {then}"""
    return runaway(folder, body)


def living_orphans(folder):
    orphans = (folder / "orphans").read_text().split()
    assert orphans
    return [orphan for orphan in orphans if Path("/proc", orphan).exists()]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    "body, verdict, limit",
    [
        (SPIN, "time limit", 0.1),
        ("time.sleep(60)", "time limit", 0.1),
        ("for _ in range(200): print('x' * 2**20)", "output limit", 10),
        ("kept = b'x' * (1100 << 20); time.sleep(60)", "memory limit", 30),
        ("[os.fork() for _ in range(7)]; time.sleep(60)", "process limit", 10),
    ],
)
def test_each_limit_has_its_verdict(flipdrop, tmp_path, body, verdict, limit):
    (tmp_path / "board").write_text("0 0 0 0\n" * 4)
    options = ["--time-limit", limit, "--input", tmp_path / "board"]
    stress(flipdrop, runaway(tmp_path, body), verdict, *options)


@pytest.mark.parametrize(
    "name, wait",
    [
        ("blocks.js", "for (const end = Date.now() + 60000; Date.now() < end; );"),
        ("blocks.java", "try { Thread.sleep(60000); } catch (Exception e) {}"),
    ],
)
def test_a_hang_in_a_loaded_runtime_is_stopped(flipdrop, tmp_path, name, wait):
    hangs = solution(tmp_path, name, ("return removed;", f"if (removed > 0) {wait} return 0;"))
    report = stress(flipdrop, hangs, "time limit", "--time-limit", 0.2)
    assert shown_size(report) == "4x4, 1 block"


def test_time_spent_waiting_for_a_processor_is_not_counted(flipdrop, tmp_path):
    """Seven rivals on its processor stretch 0.15 s of work well past the limit."""
    processor = {min(os.sched_getaffinity(0))}
    body = f"os.sched_setaffinity(0, {processor})\n    end = time.process_time() + 0.15\n"
    path = runaway(tmp_path, body + "    while time.process_time() < end: pass\n    return 0")
    (tmp_path / "board").write_text("0 0 0 0\n" * 4)
    command = ["timeout", "20", "sh", "-c", "while :; do :; done"]
    rivals = [
        subprocess.Popen(
            command, start_new_session=True, preexec_fn=lambda: os.sched_setaffinity(0, processor)
        )
        for _ in range(7)
    ]
    try:
        stress(flipdrop, path, "passed", "--time-limit", 0.3, "--input", tmp_path / "board")
    finally:
        for rival in rivals:
            rival.terminate()
            rival.wait()


@pytest.mark.parametrize("case", [1, 2])  # in a new process, and in the driver
@pytest.mark.parametrize("mishap", ["time.sleep(60)", "os.kill(os.getpid(), 9)"])
def test_a_hang_or_a_kill_must_happen_twice(flipdrop, tmp_path, case, mishap):
    head = f"import os, pathlib, time\nRUNS = pathlib.Path({str(tmp_path / 'runs')!r})\n"
    once = f"os.system(f'echo >> {{RUNS}}')\n    if RUNS.stat().st_size == {case}: {mishap}"
    edit = ("side = len(board)", f"side = len(board)\n    {once}")
    unlucky = solution(tmp_path, "blocks.py", edit, before=head)
    report = stress(flipdrop, unlucky, "passed", "--time-limit", 0.3)
    assert "did not happen again" in notes(report)[0]


def test_a_pause_is_not_counted(flipdrop, tmp_path):
    wake = "os.system(f'(sleep 0.8; kill -CONT {os.getpid()}) &')"
    path = runaway(tmp_path, f"{wake}\n    os.kill(os.getpid(), {signal.SIGSTOP:d})\n    return 0")
    (tmp_path / "board").write_text("0 0 0 0\n" * 4)
    report = stress(flipdrop, path, "passed", "--time-limit", 0.1, "--input", tmp_path / "board")
    assert notes(report) == []


def test_orphans_do_not_outlive_the_run(flipdrop, tmp_path):
    stress(flipdrop, with_orphan(tmp_path, "return 1"), "wrong answer")
    assert living_orphans(tmp_path) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_an_interrupted_run(build, tmp_path, number):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    run = subprocess.Popen(
        [build / "flipdrop", "stress", "blocks", with_orphan(tmp_path, "time.sleep(60)")],
        env={**os.environ, "TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: (tmp_path / "orphans").exists() and (tmp_path / "orphans").stat().st_size)
    run.send_signal(number)
    assert run.wait() == (-number if number == signal.SIGKILL else 128 + number)
    wait_until(lambda: not living_orphans(tmp_path) and not list(scratch.iterdir()))
