"""`flipdrop compare` on two saved results."""

import json
from xml.etree import ElementTree

import pytest

from harness.compare.selection import matches

NAME = "othello8.moves/avx2"


@pytest.fixture
def saved(tmp_path, chance):
    def write(side, time=10, processor="p", wrong=False, count=40, more={}, **changes):
        row = dict(
            name=NAME, workload="othello8.moves", workload_version=1, backend="avx2",
            unit="positions", threads=1, batch=8192, input_digest="0", output_digest="0",
            samples=[time * chance.lognormvariate(0, 0.01) for _ in range(count)],
        )
        others = [
            row | dict(zip(("workload", "backend"), name.split("/")), name=name, **facts)
            for name, facts in more.items()
        ]
        context = dict(date="2026-03-01T12:00:00+00:00", version="1.0.0", commit=side, seed="0",
                       processor=processor, compiler="c", flags="")
        record = dict(format="flipdrop-bench", format_version=1, context=context,
                      benchmarks=[] if wrong else [row | changes, *others],
                      wrong=[dict(name=NAME, reason="it differs")] if wrong else [])
        path = tmp_path / f"{side}.json"
        path.write_text(json.dumps(record))
        return path

    return write


@pytest.mark.parametrize(
    "changes, verdict, status",
    [
        ({}, "unchanged", 0),
        ({"time": 12}, "slower", 1),
        ({"time": 8}, "faster", 0),
        ({"time": 12, "count": 1}, "inconclusive", 1),
        ({"time": 12, "input_digest": "1"}, "not-comparable", 2),
        ({"time": 12, "workload_version": 2}, "not-comparable", 2),
        ({"time": 12, "threads": 2}, "not-comparable", 2),
        ({"output_digest": "1"}, "different-results", 1),
        ({"wrong": True}, "different-results", 1),
    ],
)
def test_verdicts(flipdrop, saved, changes, verdict, status):
    done = flipdrop("compare", saved("old"), saved("new", **changes), "--json", "-", status=status)
    record = json.loads(done.stdout)
    assert [row["verdict"] for row in record["benchmarks"]] == [verdict]
    assert not record["paired"] and "unpaired" in record["warnings"][0]
    assert "unpaired" in done.stderr


def test_different_seeds_compare_nothing(flipdrop, saved):
    new = saved("new", input_digest="1")
    new.write_text(new.read_text().replace('"seed": "0"', '"seed": "1"'))
    record = new.with_name("comparison.json")
    done = flipdrop("compare", saved("old"), new, "--json", record, status=2)
    assert "Nothing was compared" in flipdrop("report", record, status=2).stdout
    assert "Nothing was compared: 1 not comparable" in done.stdout and "Passed" not in done.stdout
    assert "nothing was compared: the two runs differ in --seed" in done.stderr


@pytest.mark.parametrize(
    "row", [None, {"input_digest": "1"}, {"samples": [10]}], ids=["gone", "other input", "unclear"]
)
def test_what_is_not_judged_is_said_and_fails(flipdrop, saved, row):
    name = "othello8.flips/avx2"
    sides = saved("old", more={name: {}}), saved("new", more={name: row} if row else {})

    def outcome(*options, status):
        xml = flipdrop("compare", *sides, *options, "--junit", "-", status=status).stdout
        return ElementTree.fromstring(xml).find(f".//testcase[@name='{name}']")[0].tag

    summary = flipdrop("compare", *sides, "--no-strict").stdout.splitlines()[-1]
    assert summary.startswith("Passed: ") and "1 benchmark NOT JUDGED" in summary
    assert outcome(status=1) == "failure"
    assert outcome("--allow", "othello8.flips", status=0) == "skipped"


def test_a_new_benchmark_passes(flipdrop, saved):
    new = saved("new", more={"othello8.flips/avx2": {}})
    table = flipdrop("compare", saved("old"), new, "--allow", "*/auto").stdout
    assert table.endswith("Passed: 1 unchanged, 1 only in new. Compared 1 of 2 benchmarks.\n")


@pytest.mark.parametrize("options", [[], ["--backend", "auto"]])
def test_the_best_backends_are_compared(flipdrop, saved, options):
    new = saved("new", 40, name="othello8.moves/portable", backend="portable")
    done = flipdrop("compare", saved("old"), new, *options, "--json", "-", status=1)
    row = json.loads(done.stdout)["benchmarks"][-1]
    assert (row["name"], row["verdict"]) == ("othello8.moves/auto", "slower")


def test_other_flags_are_named_beside_the_verdict(flipdrop, saved):
    new = saved("new")
    new.write_text(new.read_text().replace('"flags": ""', '"flags": "-O0"'))
    verdict = flipdrop("compare", saved("old"), new).stdout.splitlines()[-1]
    assert verdict.startswith("Passed: ") and "flags differ: old none; new -O0." in verdict


def test_a_stopped_run_is_neither_compared_nor_reported_as_whole(flipdrop, saved):
    new = saved("new")
    stop = dict(name="othello8.flips/avx2", reason="the run was stopped before it")
    new.write_text(json.dumps(json.loads(new.read_text()) | {"skipped": [stop]}))
    assert "was stopped" in flipdrop("compare", saved("old"), new, status=2).stderr
    assert "Incomplete" in flipdrop("report", new, status=2).stdout


def test_different_processors_are_not_judged(flipdrop, saved):
    done = flipdrop("compare", saved("old", processor="Zen"), saved("new", 20, "Xeon"), status=2)
    assert done.stdout == "" and "Zen" in done.stderr and "Xeon" in done.stderr


@pytest.mark.parametrize("content", ["", "{", "[1]", '{"context": {}, "benchmarks": []}'])
def test_a_foreign_file_is_named(flipdrop, saved, tmp_path, content):
    (tmp_path / "bad.json").write_text(content)
    done = flipdrop("compare", saved("old"), tmp_path / "bad.json", status=2)
    assert "bad.json: " in done.stderr and "Traceback" not in done.stderr


def test_patterns_may_leave_out_the_suffix_and_the_backend():
    name = "blocks.solve:50-chain/avx2/threads:2"
    fitting = ["blocks.solve", "blocks.*", "*:50-chain", "blocks.solve/avx2", "*/avx2", name]
    assert all(matches(pattern, name) for pattern in fitting)
    assert not any(matches(pattern, name) for pattern in ["blocks", "*:50", "*/avx", "avx2"])
