"""`flipdrop compare` on two saved results."""

import json
import random

import pytest

from flipdrop.compare.selection import matches

NAME = "othello8.moves/avx2"


@pytest.fixture
def saved(tmp_path):
    def write(side, time=10, processor="p", wrong=False, count=40, **changes):
        chance = random.Random(side)
        row = dict(
            name=NAME, workload="othello8.moves", workload_version=1, backend="avx2",
            unit="positions", threads=1, batch=8192, input_digest="0", output_digest="0",
            samples=[time * chance.lognormvariate(0, 0.01) for _ in range(count)],
        )
        context = dict(date="2026-03-01T12:00:00+00:00", version="1.0.0", commit=side, seed="0",
                       processor=processor, compiler="c", flags="")
        record = dict(format="flipdrop-bench", format_version=1, context=context,
                      benchmarks=[] if wrong else [row | changes],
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
        ({"time": 12, "count": 1}, "inconclusive", 0),
        ({"time": 12, "input_digest": "1"}, "not-comparable", 0),
        ({"time": 12, "workload_version": 2}, "not-comparable", 0),
        ({"time": 12, "threads": 2}, "not-comparable", 0),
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
