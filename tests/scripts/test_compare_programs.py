"""`flipdrop compare` on two programs whose times are scripted, so that none is measured."""

import json
import os
import shlex
import sys
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import children
from harness.compare import arena
from harness.compare.paired import compare_programs
from harness.compare.rule import LOOKS
from harness.compare.settings import GateOptions
from harness.compare.worker import Contender
from harness.program import Trouble

MOVES, PERFT, CHAIN = "othello8.moves/avx2", "othello8.perft/avx2", "blocks.solve:50-chain/avx2"
SAME = {MOVES: {}, PERFT: {}, CHAIN: {}}


@pytest.fixture
def program(tmp_path):
    def write(side, benchmarks, **script):
        script.update(side=side, benchmarks=benchmarks, log=str(tmp_path / "log"))
        source = Path(__file__).with_name("scripted_worker.py")
        path = tmp_path / f"{side} program"
        command = shlex.join([sys.executable, "-SE", str(source), repr(script)])
        path.write_text(f"#!/bin/sh\nexec {command} \"$@\"\n")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture
def compare(flipdrop, program):
    """Returns the verdicts by name, and the whole record."""

    def run(new, *options, old=SAME, status=0, **script):
        sides = program("old", old), program("new", new, **script)
        done = flipdrop("compare", *sides, "--json", "-", *options, status=status)
        assert ("nothing was compared" in done.stderr) if status == 2 else (done.stderr == "")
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


@pytest.mark.parametrize(
    "facts, option, status",
    [
        ({"output": "1"}, "--allow", 1), ({"output": "1"}, "--allow-change", 0),
        ({"time": 2}, "--allow", 0), ({"time": 2}, "--allow-change", 1),
    ],
)
def test_a_cost_and_a_new_meaning_are_allowed_apart(compare, facts, option, status):
    verdicts, _ = compare({**SAME, MOVES: facts}, option, "*", status=status)
    assert verdicts[MOVES] == ("slower" if "time" in facts else "different-results")


@pytest.mark.parametrize("options, status", [([], 1), (["--no-strict"], 0)])
def test_a_lost_benchmark_fails_by_default(compare, options, status):
    verdicts, record = compare({MOVES: {}, PERFT: {}}, *options, status=status)
    assert verdicts[CHAIN] == "only-old"
    assert (record["threshold"], record["varies_layout"]) == (5, False)


def test_what_cannot_be_compared_is_listed_and_is_no_pass(compare):
    changed = {"time": 3, "output": "1"}
    new = {MOVES: {**changed, "input": "1"}, PERFT: {**changed, "version": 2}, "new/avx2": {}}
    verdicts, _ = compare(new, status=2)
    assert verdicts == {
        MOVES: "not-comparable", PERFT: "not-comparable", CHAIN: "only-old", "new/avx2": "only-new"
    }


@pytest.mark.parametrize(
    "options, status",
    [([], 1), (["--backend", "auto"], 1), (["*/auto"], 1), (["--allow", "*/auto"], 0)],
)
def test_losing_the_best_backend_is_a_slowdown(compare, options, status):
    portable = {"othello8.moves/portable": {"time": 4}}
    old = {MOVES: {}, **portable}
    verdicts, record = compare(portable, *options, "--no-strict", old=old, status=status)
    assert verdicts["othello8.moves/auto"] == "slower"
    assert "avx2 on the old and portable on the new" in record["benchmarks"][-1]["note"]
    assert (MOVES in verdicts) == (options in ([], ["--allow", "*/auto"]))


def test_a_wrong_choice_of_backend_is_a_slowdown(compare):
    both = {MOVES: {}, "othello8.moves/portable": {"time": 4}}
    verdicts, _ = compare(both, old=both, auto="portable", status=1)
    assert verdicts == {**dict.fromkeys(both, "unchanged"), "othello8.moves/auto": "slower"}


def test_a_new_backend_that_users_get_is_judged(compare):
    verdicts, _ = compare({"othello8.moves/avx512": {"time": 2}, **SAME}, "*.moves", status=1)
    assert verdicts["othello8.moves/auto"] == "slower"


def test_losing_a_pairs_fastest_function_is_a_slowdown(compare):
    kept = {"pair.rook/loop": {"time": 3}, "pair.rook/reference": {"time": 0.5}}
    verdicts, record = compare(kept, old={**kept, "pair.rook/magic": {}}, status=1)
    assert verdicts["pair.rook/auto"] == "slower"
    assert "magic on the old and loop on the new" in record["benchmarks"][-1]["note"]


def test_what_both_sides_skip_is_named(flipdrop, program):
    sides = (program(side, {MOVES: {}}, skipped=[CHAIN]) for side in ("old", "new"))
    assert f"both sides skip {CHAIN}: it lacks that" in flipdrop("compare", *sides).stdout


def test_one_unlucky_process_does_not_decide(compare):
    verdicts, record = compare(SAME, "othello8.moves", luck=[1, 1, 1, 1.4] + [1] * 20)
    assert verdicts == {MOVES: "unchanged"}
    assert record["benchmarks"][0]["pairs"] > 10 * LOOKS[0], "it took a second look"


def test_a_cost_that_comes_seldom_is_a_slowdown(compare):
    verdicts, _ = compare({MOVES: {"every_tenth": 11}}, MOVES, status=1)
    assert verdicts == {MOVES: "slower"}


def test_a_noisy_slowdown_is_caught_however_short_the_time(compare):
    luck = [0.7, 1.4]
    verdicts, _ = compare({PERFT: {"time": 2}}, PERFT, "--time", "1e-9", luck=luck, status=1)
    assert verdicts == {PERFT: "slower"}


@pytest.mark.parametrize("options, status", [([], 1), (["--no-strict"], 0)])
def test_noise_and_no_time_leave_it_inconclusive(compare, options, status):
    verdicts, _ = compare(SAME, PERFT, "--time", "1e-9", *options, luck=[0.8, 1.2], status=status)
    assert verdicts == {PERFT: "inconclusive"}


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
    table = flipdrop("compare", *sides, *options, "--junit", tmp_path / "c.xml", status=1).stdout
    assert table.endswith("Failed: 1 slower. Compared 1 of 1 benchmark, in 48 pairs of samples.\n")
    [case] = ElementTree.parse(tmp_path / "c.xml").iter("testcase")
    assert case.get("name") == "<b>|\\x1b[2J/avx2"
    assert case.find("failure").get("message").startswith("slower; +100.0% in time")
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
        (SAME, {}, ["--allow-change", "chess"], "--allow-change 'chess' matches no benchmark"),
        ({PERFT: {"crashes": True}}, {}, [], f"(Killed) while running {PERFT}\n  out of cheese"),
        ({PERFT: {"quits": True}}, {}, [], f"exited with status 0 while running {PERFT}"),
        (SAME, {"last_status": 3}, [], "exited with status 3 while ending"),
        (SAME, {"rebuilt_at": 4}, [], "was replaced while it was being timed"),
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


def test_commands_that_share_a_helper_are_refused(flipdrop, build, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "libexec").symlink_to(build / "libexec")
    sides = tmp_path / "bin/flipdrop.old", tmp_path / "bin/flipdrop"
    for path, change in zip(sides, (b"", b"\0")):
        path.write_bytes((build / "flipdrop").read_bytes() + change)
        path.chmod(0o755)
    assert "would both time" in flipdrop("compare", *sides, status=2).stderr


def test_trouble_replaces_an_earlier_junit_file(flipdrop, program, tmp_path):
    (tmp_path / "c.xml").write_text("<testsuites/>")
    sides = program("old", SAME), program("new", {PERFT: {"crashes": True}})
    flipdrop("compare", *sides, "--junit", tmp_path / "c.xml", status=2)
    assert "out of cheese" in ElementTree.parse(tmp_path / "c.xml").find(".//error").text


@pytest.fixture
def compare_impatiently(program, monkeypatch):
    monkeypatch.setattr(arena, "FIRST_PATIENCE_SECONDS", 0.3)
    monkeypatch.setattr(arena, "PATIENCE_SECONDS", 0.4)
    monkeypatch.setattr(children, "LONGEST_PAUSE_SECONDS", 0.3)

    def run(**facts):
        old = Contender("old", [str(program("old", {MOVES: {}}))])
        new = Contender("new", [str(program("new", {MOVES: facts}))])
        return compare_programs(old, new, GateOptions())

    return run


@pytest.mark.parametrize(
    "facts, event",
    [
        ({"hangs": "asleep"}, "gave no answer for 0.4 s"),
        ({"hangs": "busy"}, "gave no answer for 0.4 s"),
        ({"stops": True}, "was left paused by a signal"),
    ],
)
def test_a_stuck_worker_is_given_up_and_ended(compare_impatiently, tmp_path, facts, event):
    with pytest.raises(Trouble, match=f"new {event} while running {MOVES}"):
        compare_impatiently(**facts)
    pids = {line.split()[0] for line in (tmp_path / "log").read_text().splitlines()}
    assert not any(os.path.exists(f"/proc/{pid}") for pid in pids)


def test_a_pause_is_no_hang(compare_impatiently, monkeypatch):
    monkeypatch.setattr(children, "LONGEST_PAUSE_SECONDS", 60)
    assert compare_impatiently(pauses=4).warnings == []


def test_a_hang_that_does_not_recur_is_only_noted(compare_impatiently):
    findings = compare_impatiently(hangs=4)
    assert [row.verdict for row in findings.changes] == ["unchanged"]
    assert "was started again" in findings.warnings[0]
