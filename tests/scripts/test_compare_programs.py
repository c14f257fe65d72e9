"""`flipdrop compare` on two programs whose times are scripted, so that none is measured."""

import json
import os
import shlex
import sys
from itertools import groupby
from pathlib import Path

import pytest

from flipdrop.compare import worker
from flipdrop.compare.rule import LOOKS
from flipdrop.program import Trouble

MOVES, PERFT, CHAIN = "othello8.moves/avx2", "othello8.perft/avx2", "blocks.solve:50-chain/avx2"
SAME = {MOVES: {}, PERFT: {}, CHAIN: {}}


@pytest.fixture
def program(tmp_path):
    def write(side, benchmarks, **script):
        script.update(side=side, benchmarks=benchmarks, log=str(tmp_path / "log"))
        source = Path(__file__).with_name("scripted_worker.py")
        path = tmp_path / f"{side} program"
        command = shlex.join([sys.executable, "-S", str(source), json.dumps(script)])
        path.write_text(f"#!/bin/sh\nexec {command}\n")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture
def compare(flipdrop, program):
    """Returns the verdicts by name, and the whole record."""

    def run(new, *options, old=SAME, status=0, **script):
        sides = program("old", old), program("new", new, **script)
        done = flipdrop("compare", *sides, "--json", "-", *options, status=status)
        assert done.stderr == ""
        record = json.loads(done.stdout)
        assert record["passed"] == (status == 0)
        return {row["name"]: row["verdict"] for row in record["benchmarks"]}, record

    return run


def test_a_slowdown_fails_and_is_blamed_rightly(compare):
    verdicts, record = compare({MOVES: {"time": 0.5}, PERFT: {"time": 1.1}, CHAIN: {}}, status=1)
    assert verdicts == {MOVES: "faster", PERFT: "slower", CHAIN: "unchanged"}
    row = record["benchmarks"][1]
    assert [row[key] for key in ("ratio", "old_time", "new_time")] == pytest.approx(
        [1.1, 1000, 1100]
    )


@pytest.mark.parametrize("option", [("--allow", "blocks.solve"), ("--threshold", "25%")])
def test_a_slowdown_can_be_accepted(compare, option):
    verdicts, _ = compare({**SAME, CHAIN: {"time": 1.2}}, *option)
    assert verdicts[CHAIN] == ("slower" if "--allow" in option else "unchanged")


def test_different_results_fail_even_where_allowed(compare):
    verdicts, _ = compare({**SAME, MOVES: {"output": "1"}}, "--allow", "*", status=1)
    assert verdicts[MOVES] == "different-results"


def test_what_cannot_be_compared_is_listed_and_passes(compare):
    changed = {"time": 3, "output": "1"}
    new = {MOVES: {**changed, "input": "1"}, PERFT: {**changed, "version": 2}, "new/avx2": {}}
    verdicts, record = compare(new)
    assert verdicts == {
        MOVES: "not-comparable", PERFT: "not-comparable", CHAIN: "only-old", "new/avx2": "only-new"
    }
    assert record["warnings"] == ["no times could be compared."]


def test_what_both_sides_skip_is_named(flipdrop, program):
    sides = (program(side, {MOVES: {}}, skipped=[CHAIN]) for side in ("old", "new"))
    assert f"both sides skip {CHAIN}: it lacks that" in flipdrop("compare", *sides).stdout


def test_one_unlucky_process_does_not_decide(compare):
    verdicts, record = compare(SAME, "othello8.moves", luck=[1, 1, 1.4] + [1] * 20)
    assert verdicts == {MOVES: "unchanged"}
    assert record["benchmarks"][0]["pairs"] == 6 * LOOKS[1]


@pytest.mark.parametrize("status", [0, 1])
def test_no_time_leaves_it_inconclusive(compare, status):
    options = ["--time", "1e-9"] + ["--fail-on-inconclusive"] * status
    verdicts, _ = compare({**SAME, PERFT: {"time": 2}}, *options, status=status)
    assert set(verdicts.values()) == {"inconclusive"}


def test_workers_are_restarted_pinned_shuffled_and_stopped(compare, tmp_path):
    compare(SAME, MOVES)
    events = [line.split() for line in (tmp_path / "log").read_text().splitlines()]
    runs = [event for event in events if event[3] == "run"]
    assert len({pid for pid, *_ in runs}) == 2 * LOOKS[0]
    assert {processors for _, _, processors, _ in runs} == {"1"}
    sides = [side for _, side, *_ in runs]
    assert all(first != second for first, second in zip(sides[::2], sides[1::2]))
    assert {len(list(streak)) for _, streak in groupby(sides[::2])} >= {1, 2}
    assert not any(os.path.exists(f"/proc/{pid}") for pid, *_ in events)


def test_files_and_table_agree(flipdrop, program, tmp_path):
    name = "<b>|\x1b[2J/avx2"
    sides = program("old", {name: {}}), program("new", {name: {"time": 2}})
    options = "--json", tmp_path / "c.json", "--markdown", tmp_path / "c.md"
    table = flipdrop("compare", *sides, *options, status=1).stdout
    markdown = (tmp_path / "c.md").read_text()
    assert "slower" in table and "\x1b" not in table
    assert "slower" in markdown and "<b>" not in markdown
    assert json.loads((tmp_path / "c.json").read_text())["benchmarks"][0]["name"] == name


@pytest.mark.parametrize(
    "new, script, options, message",
    [
        ({"other/avx2": {}}, {}, [], "no benchmark in common"),
        (SAME, {}, ["chess"], "the pattern 'chess' matches no benchmark"),
        (SAME, {}, ["--allow", "chess"], "--allow 'chess' matches no benchmark"),
        (SAME, {"protocol": 2}, [], "version 2"),
        (SAME, {}, ["--json", "/no/such/folder/c.json"], "its folder is missing"),
        ({PERFT: {"crashes": True}}, {}, [], f"(Killed) while running {PERFT}\n  out of cheese"),
    ],
)
def test_trouble_is_named(flipdrop, program, new, script, options, message):
    sides = program("old", SAME), program("new", new, **script)
    assert message in flipdrop("compare", *sides, *options, status=2).stderr


@pytest.mark.parametrize(
    "other, message",
    [
        ("/bin/echo", "did not answer as a flipdrop program does"),
        ("/bin/false", "exited with status 1 while starting"),
        (__file__, "give two of one kind"),
        ("/", "is a folder"),
        ("/no/such/file", "No such file"),
    ],
)
def test_what_is_no_flipdrop_is_refused(flipdrop, program, other, message):
    assert message in flipdrop("compare", program("old", SAME), other, status=2).stderr


def test_a_hung_worker_is_given_up(program, monkeypatch):
    path = program("new", {MOVES: {"hangs": True}})
    with worker.Worker(worker.Program("new", [str(path)]), []) as hung:
        hung.greeting()
        hung.prepare(MOVES)
        monkeypatch.setattr(worker, "PATIENCE_SECONDS", 0.1)
        with pytest.raises(Trouble, match=f"new gave no answer for 0.1 s while running {MOVES}"):
            hung.run(1)
