"""What counts as a fuzzer's time, and as its evidence. A shell script plays the fuzzer."""

import time
from pathlib import Path

import pytest

from harness.fuzz import fuzzers
from harness.fuzz.programs import Build

ONE_RUN = 'echo "#1 INITED ft: 1 corp: 1"; printf "\\001" 1<>"$FLIPDROP_FUZZ_CASES"'


@pytest.fixture
def finished(tmp_path):
    def run(script, alone="exit 0", seconds=600):
        build = Build(tmp_path, "libfuzzer")
        build.fuzzer.parent.mkdir(parents=True)
        build.fuzzer.write_text(f'#!/bin/sh\ntest "$2" || {alone}\n{script}\n')
        build.fuzzer.chmod(0o755)
        run = fuzzers.LibFuzzerRun(fuzzers.Task(build, "a", None, 1, seconds), [], tmp_path / "run")
        while not run.has_ended():
            time.sleep(0.01)
        run.close()
        return run

    return run


@pytest.mark.parametrize("script, mishap", [
    (ONE_RUN, None),
    ("true", "ran nothing"),
    ('echo "#1 INITED ft: 1 corp: 1"', "compared nothing"),
    (f"{ONE_RUN}; exit 72", "exited with status 72"),
    (f"{ONE_RUN}; kill -XFSZ $$", "was killed (File size limit exceeded)"),
    (f"{ONE_RUN}; touch failing-timeout-1; exit 70", None),
    (f"{ONE_RUN}; touch failing-timeout-1 failing-crash-1", "lost a process"),
])
def test_only_a_clean_end_counts(finished, script, mishap):
    said = finished(script).mishap()
    assert said.startswith(mishap) if mishap else said is None


def test_a_pause_is_not_fuzzing_and_is_not_waited_out(finished, monkeypatch):
    monkeypatch.setattr(fuzzers, "_LONGEST_PAUSE", 0.5)
    started = time.monotonic()
    run = finished(f"{ONE_RUN}; kill -STOP $$")
    assert "paused" in run.mishap() and run.seconds < time.monotonic() - started - 0.3


def test_a_fuzzer_that_is_stuck_is_ended(finished, monkeypatch):
    monkeypatch.setattr(fuzzers, "_LONGEST_OVERRUN", 0.3)
    run = finished(f"trap '' USR1; {ONE_RUN}; exec sleep 600", seconds=0.5)
    assert run.mishap() == "stopped making progress"


@pytest.mark.parametrize("alone, vouches", [("exit 0", True), ("exec sleep 600", False)])
def test_a_late_hang_is_told_from_slow_code(finished, monkeypatch, alone, vouches):
    monkeypatch.setattr(fuzzers, "HANG_SECONDS", 1)
    watch = fuzzers.Run._watch

    def time_out_after_a_second_on_the_clock(run, now):
        watch(run, now)
        if run._spent_on_timeout >= 1:
            (run.folder / "failing-timeout-1").touch()
            run.interrupt()

    monkeypatch.setattr(fuzzers.Run, "_watch", time_out_after_a_second_on_the_clock)
    run = finished(f"{ONE_RUN}; exec sleep 600", alone)
    assert run.vouches_for(*run.failing_inputs()) is vouches


def test_a_timeout_without_time_spent_is_no_evidence(finished):
    run = finished(f"{ONE_RUN}; touch failing-timeout-1")
    assert not run.vouches_for(*run.failing_inputs())


@pytest.mark.parametrize("name, is_own", [
    ("id:000000,sig:06,src:1", True), ("id:000000,sig:11,src:1", True),
    ("id:000000,sig:09,src:1", False), ("id:000000,sig:15,src:1", False), ("zeros", False),
])
def test_afl_takes_a_kill_for_a_crash_and_we_do_not(name, is_own):
    assert fuzzers.AflRun.is_own_crash(Path(name)) is is_own
