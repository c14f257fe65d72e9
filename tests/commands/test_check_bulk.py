"""The bulk stage of `check`, and the files of results."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from candidates import BLOCKS, flips, passed
from harness.records.checks import parse_check
from harness.records.fields import read_json

# About four in a million dense positions, and none of the quick stage's.
RARE = """uint64_t all = walk_flips(8, mover, opponent, square);
    if (square == 9 && __builtin_popcountll(all) == 11 && mover >> 63 && opponent & 0x80) FAULT"""


def rows_of(flipdrop, *arguments, status=0):
    done = flipdrop("check", *arguments, "--json", "-", status=status)
    return {(row["target"], row["backend"]): row for row in json.loads(done.stdout)["targets"]}


@pytest.mark.parametrize(
    "fault, headline", [("return all - 1", "divergence"), ("abort()", "crash")]
)
def test_a_rare_fault_is_found_shrunk_and_reproduced(
    flipdrop, candidate, reproduce, fault, headline
):
    mine = candidate(flips(RARE.replace("FAULT", fault)))
    flipdrop("check", *mine, "--time", 0)
    report = flipdrop("check", *mine, "--time", 600, status=1).stdout
    assert f"othello8.flips: {headline} on candidate" in report and "case " not in report
    mover, opponent = re.search(r"_flips\((0x\w+), (0x\w+), 9\)", report).groups()
    assert int(opponent, 16) & 0x80 and (int(mover, 16) | int(opponent, 16)).bit_count() <= 22
    assert f"{headline} on candidate" in reproduce(report)


def test_a_fault_on_the_fullest_5x5_layouts_is_found(flipdrop, candidate):
    is_fullest = "int removed = rows == 5; for (int i = 0; i < 25 && removed; i++)"
    wrong = BLOCKS.replace("int removed = 0;", f"{is_fullest} removed = !cells[i] == (i == 12);")
    flipdrop("check", *candidate(wrong), "--time", 0)
    assert "divergence on candidate" in flipdrop("check", *candidate(wrong), status=1).stdout


def test_shards_share_the_default_cases_between_them(flipdrop):
    options = "blocks.validate", "--backend", "portable"
    key = "blocks.validate", "portable"
    quick = rows_of(flipdrop, *options, "--time", 0)[key]
    shards = [("--shard", "0/2", "--threads", 1), ("--shard", "1/2", "--threads", 2)]
    parts = [rows_of(flipdrop, *options, *shard)[key] for shard in shards]
    swept = [re.search(r"([\d,]+) of the 219,476 5x5 layouts", part["note"])[1] for part in parts]
    assert sum(int(count.replace(",", "")) for count in swept) == 219_476
    assert all(part["cases"] > quick["cases"] + 100_000 for part in parts)


def test_copies_that_fill_a_batch_are_not_cases(flipdrop):
    copies = "ff" + (5000).to_bytes(3, "little").hex() + "000000000100000000" + "01"
    rows = rows_of(flipdrop, "othello8.moves", "--bytes", copies, "--backend", "portable")
    assert [(row["runs"], row["cases"]) for row in rows.values()] == [(1, 1)]


def test_keep_going_maps_the_failing_squares(flipdrop, candidate):
    mine = candidate(flips("if (square == 1 || square == 40 || square == 63) return 0"))
    assert flipdrop("check", *mine, "--time", 0, status=1).stdout.count("FAIL") == 1
    report = flipdrop("check", *mine, "--time", 0.1, "--keep-going", status=1).stdout
    assert sorted(re.findall(r"X to move: (\w+)", report)) == ["a6", "b1", "h8"]
    assert "candidate is wrong on 3 squares" in report and "\nb1 a6 h8\n" in report


def test_results_files_agree_and_keep_text_as_text(flipdrop, candidate):
    moves = "uint64_t candidate_othello8_moves(uint64_t a, uint64_t b) {return walk_moves(8,a,b);}"
    noise = r'if (square == 63) fputs("<b>&]]>\n```\n\x01\xff\n", stderr), abort()'
    mine = candidate("#include <stdio.h>\n" + flips(noise) + moves)
    files = "--json", "c.json", "--junit", "c.xml", "--markdown", "c.md"
    report = flipdrop("check", *mine, "--time", 0.1, *files, stdin=b"", status=1).stdout
    assert passed(report.decode(errors="replace")) == ["othello8.moves"]

    saved = json.loads(Path("c.json").read_text())
    statuses = [row["status"] for row in saved["targets"]]
    assert (saved["status"], statuses) == ("failed", ["passed", "failed"] + ["skipped"] * 6)
    assert "<b>&]]>" in saved["findings"][0]["report"]
    assert parse_check(read_json(Path("c.json")))

    suite = ElementTree.parse("c.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["8", "1", "6"]
    assert "<b>&]]>" in suite.find("testcase/failure").text
    assert "\n<b>&]]>\n```\n" in Path("c.md").read_text().split("````")[1]


def test_a_backend_that_stops_early_leaves_the_others_incomplete(flipdrop, candidate):
    batch = """void candidate_othello8_flips_batch(const uint64_t *mover, const uint64_t *opponent,
        const uint8_t *squares, uint64_t *flips, size_t count) {
        while (count--) flips[count] =
        squares[count] ? walk_flips(8, mover[count], opponent[count], squares[count]) : 0; }"""
    mine = candidate(flips() + batch)
    for more, other in ((), "incomplete"), (("--keep-going",), "passed"):
        rows = rows_of(flipdrop, *mine, "--time", 0, *more, status=1)
        assert [row["status"] for row in rows.values()] == ["failed", other]
