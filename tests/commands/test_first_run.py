"""`make run` and its summary. A stand-in for each stage copies a stored result."""

import json
import os
import subprocess
import unicodedata
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[1] / "samples/version-1"
CHECK, RESULTS, CAMPAIGN = (
    json.loads((SAMPLES / name).read_text())
    for name in ("check.json", "results.json", "campaign/campaign.json")
)
CLAIM = {
    "operation": "othello6.flips", "backend": "avx2", "claim": "flips", "status": "proved",
    "seconds": 1, "message": "",
}
PASSING = {
    "check": CHECK | {"skipped_backends": ["neon"]},
    "prove": {"format": "flipdrop-proof", "version": 1, "flipdrop": "1.0.0", "claims": [CLAIM]},
    "bench": RESULTS,
    "fuzz/campaign.json": CAMPAIGN | {"findings": []},
}
# It leaves out the page, which is slow to draw and has its own tests.
STAND_IN = """#!/bin/bash
[[ $1 == report ]] && exec "$REAL" report --brief "${@:5}"
echo "a table"; echo "$1 said this" >&2
cp -r "$STORED/$1" "${@: -1}" 2>/dev/null
[[ $FAILING != *$1* ]] || exit "$STATUS"
"""


def assert_one_screen(text):
    lines = text.splitlines()
    widths = (sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines)
    assert len(lines) <= 22 and max(widths) <= 80


@pytest.fixture
def first_run(root, build, tmp_path):
    def run(records, failing="", status=0):
        for name, record in records.items():
            if record:
                (tmp_path / name).parent.mkdir(exist_ok=True)
                (tmp_path / name).write_text(json.dumps(record))
        (tmp_path / "flipdrop").write_text(STAND_IN)
        (tmp_path / "flipdrop").chmod(0o755)
        settings = {"REAL": build / "flipdrop", "STORED": tmp_path, "FAILING": failing}
        return subprocess.run(
            ["bash", root / "scripts/run.sh", "./flipdrop", "a run"], cwd=tmp_path,
            env={**os.environ, **settings, "STATUS": str(status)}, capture_output=True, text=True,
        )

    return run


def test_a_good_run_fits_one_screen_with_its_progress(first_run):
    done = first_run(PASSING)
    assert (done.returncode, done.stderr) == (0, "") and "a table" not in done.stdout
    assert_one_screen(done.stdout)
    shown = [" ".join(line.split()) for line in done.stdout.splitlines() if line]
    assert len(set(shown)) == len(shown)
    assert "othello8.playout 5.00 M games/s 250x" in shown
    assert "Fastest backend (avx2), 1 thread, Sample CPU." in shown
    assert "proof 1 claim proved (avx2)" in shown
    assert "fuzzing 64.0 k runs on 2 targets (libFuzzer, AFL++)" in shown
    assert "skipped neon (cannot run on this processor)" in done.stdout.replace("  ", " ")
    assert shown[-1] == "Anything wrong? No faults were found."


@pytest.mark.parametrize("changes, failing, stage_status, status, words", [
    ({"fuzz/campaign.json": CAMPAIGN}, "fuzz", 1, 1, "Fuzzing: Divergence in othello6.flips"),
    ({"prove": None}, "prove", 2, 2, "proof    no results"),
    ({}, "bench", 137, 2, "bench exited with status 137; see a run/bench.out"),
    (dict.fromkeys(PASSING), "check prove bench fuzz", 2, 2, "No benchmark results."),
], ids=["a fault", "a missing tool", "a crash after a good record", "nothing runs"])
def test_a_failed_stage_is_in_the_summary(first_run, changes, failing, stage_status, status, words):
    done = first_run(PASSING | changes, failing, stage_status)
    assert done.returncode == status
    assert done.stderr.splitlines() == [f"{name} said this" for name in failing.split()]
    assert "Anything wrong? Yes" in done.stdout and words in done.stdout


def test_a_stage_that_leaves_no_result_has_not_passed(first_run):
    done = first_run(PASSING | {"check": None})
    assert done.returncode == 2 and "a run/check.json could not be read." in done.stdout


def test_the_summary_fits_one_screen_whatever_it_is_given(flipdrop, tmp_path):
    names = [f"new{number}.\x1b[2J{'한' * 40}" for number in range(50)]
    timed = [RESULTS["benchmarks"][0] | {"name": name, "workload": name} for name in names]
    skipped = [{"name": name, "reason": "why"} for name in names]
    path = tmp_path / "many.json"
    path.write_text(json.dumps(RESULTS | {"benchmarks": timed, "skipped": skipped}))
    problems = (f"--problem={name}" for name in names)
    shown = flipdrop("report", "--brief", path, SAMPLES / "campaign", *problems, status=1).stdout
    assert_one_screen(shown)
    assert "50 workloads." in shown and "Yes: a fault was found." in shown and "\x1b" not in shown


def test_the_summary_names_the_page_only_if_it_was_written(flipdrop, tmp_path):
    command = ["report", "--brief", SAMPLES / "check.json", "--html"]
    done = flipdrop(*command, tmp_path / "page.html")
    assert done.stdout.endswith(f"\nDetails: {tmp_path}/page.html\n") and not done.stderr
    shown = flipdrop(*command, tmp_path / "none/page.html", status=2).stdout
    assert "could not be written." in " ".join(shown.split()) and "Details" not in shown


@pytest.mark.parametrize("flags, is_quiet", [(["-s"], True), ([], False)])
def test_make_s_names_no_step(root, tmp_path, flags, is_quiet):
    variables = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    command = ["make", *flags, f"BUILD={tmp_path}", f"{tmp_path}/include/flipdrop.h"]
    done = subprocess.run(command, cwd=root, env=variables, capture_output=True, check=True)
    assert (done.stdout == b"") == is_quiet
