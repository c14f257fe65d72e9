"""`check` on a bad day: it passes only work that was done, and blames only what is at fault."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from candidates import flips, passed

POSIX = "#define _GNU_SOURCE\n#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n"
ONCE = 'if (access("done", F_OK) && fopen("done", "w"))'


def test_slow_code_gets_fewer_cases_and_a_note(flipdrop, candidate):
    done = flipdrop("check", *candidate(POSIX + flips("usleep(1000)")), "--time", 0.1)
    assert passed(done.stdout) == ["othello8.flips"] and "the code is slow" in done.stdout


def test_a_long_batch_that_makes_progress_is_no_hang(flipdrop, candidate):
    copies = "ff" + (100).to_bytes(3, "little").hex() + "000000000100000000" + "00"
    mine = candidate(POSIX + flips("usleep(15000)"))
    flipdrop("check", *mine, "--bytes", copies, "--time-limit", 0.5)


@pytest.mark.parametrize(
    "mishap, message",
    [("raise(SIGKILL)", "starting it again"), ("raise(SIGSTOP)", ""), ("pause()", "")],
    ids=["killed", "stopped", "stuck"],
)
def test_what_happens_only_once_is_not_blamed_on_the_code(flipdrop, candidate, mishap, message):
    mine = candidate(POSIX + flips(f"static int calls; if (++calls == 1000) {ONCE} {mishap}"))
    done = flipdrop("check", *mine, "--time", 0, "--time-limit", 0.5)
    assert passed(done.stdout) == ["othello8.flips"] and message in done.stderr
    assert Path("done").exists()


def test_a_process_that_is_always_killed_is_no_verdict(flipdrop, candidate):
    done = flipdrop("check", *candidate(POSIX + flips("raise(SIGKILL)")), "--json", "-", status=2)
    assert json.loads(done.stdout)["status"] == "incomplete"
    assert "0 of 1 targets passed; 1 did not run to the end" in done.stderr


@pytest.mark.parametrize(
    "ending, kind", [("_exit(0)", "crash"), ("exit(2)", "crash"), ("for (;;) pause()", "hang")]
)
def test_a_failure_that_needs_many_calls_is_kept(flipdrop, candidate, reproduce, ending, kind):
    mine = candidate(POSIX + flips(f"static long calls; if (++calls > 300000) {ending}"))
    report = flipdrop("check", *mine, "--time", 600, "--time-limit", 0.5, status=1).stdout
    assert f"{kind} on candidate" in report and "does not fail alone" in report
    assert f"{kind} on candidate" in reproduce(report)


def test_an_exit_at_the_start_is_no_pass(flipdrop, candidate):
    Path("old.json").write_text('{"status": "passed"}')
    mine = candidate(POSIX + flips() + "void candidate_init(void) { _exit(0); }")
    done = flipdrop("check", *mine, "--json", "old.json", status=1)
    assert "status 0 in candidate_init" in done.stderr
    assert not Path("old.json").exists()


def test_a_candidate_that_keeps_a_file_open_is_run_alone(flipdrop, candidate):
    init = 'static int kept; void candidate_init(void) { kept = fileno(tmpfile()); }'
    echo = "lseek(kept, 0, 0); write(kept, &square, 4); lseek(kept, 0, 0); read(kept, &square, 4)"
    mine = candidate(f"{POSIX}{init}\n{flips(echo)}")
    done = flipdrop("check", *mine, "--time", 0.2, "--threads", 2)
    assert "one process at a time" in done.stderr


def test_a_pause_is_no_hang_and_a_stop_is_no_pass(build, tmp_path):
    saved = tmp_path / "saved.json"
    command = [build / "flipdrop", "check", "othello6.flips", "--time", "600"]
    command += ["--time-limit", "0.5", "--json", saved]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as check:
        check.stdout.readline()
        for number, seconds in (signal.SIGCONT, 0.3), (signal.SIGSTOP, 1), (signal.SIGCONT, 0.3):
            os.killpg(check.pid, number)
            time.sleep(seconds)
        check.terminate()
        assert b"did not run to the end" in check.stdout.read()
    assert check.returncode == -signal.SIGTERM
    assert json.loads(saved.read_text())["status"] == "incomplete"


def test_an_ignored_sigchld_does_no_harm(flipdrop):
    def ignore():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    assert passed(flipdrop("check", "blocks.generate", preexec_fn=ignore).stdout)


def test_what_a_candidate_prints_stays_out_of_the_results(flipdrop, candidate):
    noisy = flips('puts("noise"); fflush(stdout); if (square == 63) abort()')
    noisy += '__attribute__((constructor, destructor)) void talk(void) { puts("noise"); }'
    done = flipdrop("check", *candidate(POSIX + noisy), status=1)
    assert "noise" not in done.stdout and "noise" in done.stderr


def test_two_faults_are_saved_apart(flipdrop, candidate):
    for square in 5, 58, 5:
        mine = candidate(flips(f"if (square == {square}) return 0"))
        flipdrop("check", *mine, "--save", "found", status=1)
    saved = [json.loads(path.read_text()) for path in Path().glob("found/*/*.json")]
    assert sorted(finding["board"]["move"] for finding in saved) == ["c8", "f1"]


def test_case_text_is_the_case_that_it_shows(flipdrop, candidate):
    mine = "othello8.flips", *candidate(flips("if (square == 5) return 0"))
    flipdrop("check", *mine, "--save", "found", status=1)
    [text] = Path().glob("found/*/case.txt")
    flipdrop("check", *mine, "--input", text, status=1)
    Path("copy").write_bytes(b"\xef\xbb\xbf" + text.read_bytes().replace(b"\n", b"\r\n"))
    assert "X to move: f1" in flipdrop("check", *mine, "--input", "copy", status=1).stdout
    Path("corpus/othello8.flips").mkdir(parents=True)
    Path("copy").rename("corpus/othello8.flips/mine.txt")
    first = flipdrop("check", *mine, "--corpus", "corpus", status=1)
    assert "agreed, over all backends: 0 " in first.stderr
    text.write_text(text.read_text().replace("f1", "a8"))
    assert "as text: 1 case" in flipdrop("check", *mine, "--input", text).stderr


@pytest.mark.parametrize(
    "target, text, message",
    [
        ("othello8.flips", "f5d6\n", "line 1: expected a position and one move"),
        ("othello8.replay", "[[0]]\n", "cannot be read as cases of othello8.replay"),
        ("othello8.perft", "f5\n", "text leaves out this target's settings"),
        ("blocks.solve", "[[1,1],[1,1]]\n", "a block is not a J, L or T"),
    ],
)
def test_text_that_is_not_a_case_is_refused(flipdrop, tmp_path, target, text, message):
    (tmp_path / "case.txt").write_text(text)
    assert message in flipdrop("check", target, "--input", tmp_path / "case.txt", status=2).stderr
