"""Real files with their right answers. They are not ours to ship, so they lie beside the
checkout, and these tests are skipped without them."""

import csv
import json
import re
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason=f"no real data in {DATA}")


def files(pattern):
    return pytest.mark.parametrize("path", sorted(DATA.glob(pattern)), ids=lambda path: path.name)


def source_of(answer):
    return answer.with_suffix("").with_suffix("")


OPTIONS = {
    "six_perfect.txt": ["--size", 6],
    "six_perfect_b2g7.txt": ["--size", 6],
    "game-on-many-lines.txt": ["--format", "pgn"],
    "square-numbers.txt": ["--format", "squares"],
    "two-move-columns.csv": ["--field", "game"],
}
WARNINGS = {"cut-short.txt": 1}


@files("[!t]*/*.expected.*")
def test_expected_output(flipdrop, backends, path):
    source = source_of(path)
    of_boards = path.parent.name == "blocks" or ".boards." in path.name
    command = ["blocks", "solve"] if of_boards else ["othello", "replay"]
    command += ["--output", "tsv"] if path.suffix == ".tsv" else []
    command += OPTIONS.get(source.name, [])
    expected = path.read_text()
    status = int("illegal" in expected or "invalid" in expected)
    for backend in backends:
        done = flipdrop(*command, source, "--backend", backend, status=status)
        assert done.stdout == expected, backend
        assert status or done.stderr.count("\n") == WARNINGS.get(source.name, 0)


@files("*/*.legal.tsv")
def test_legal_moves(flipdrop, backends, path):
    expected = [line.split("\t")[1:] for line in path.read_text().splitlines()[1:]]
    for backend in backends:
        options = ["--output", "jsonl", "--backend", backend]
        lines = flipdrop("othello", "replay", source_of(path), *options).stdout.splitlines()
        rows = [json.loads(line) for line in lines]
        assert [[row["to_move"], " ".join(row["legal"])] for row in rows] == expected, backend


@files("forms/*")
def test_pasted_boards(flipdrop, backends, path):
    for backend in backends:
        done = flipdrop("blocks", "solve", path, "--backend", backend)
        assert (done.stdout, done.stderr) == ("3\n", ""), backend


def table_cases():
    path = DATA / "tables" / "cases.tsv"
    lines = path.read_text().splitlines() if path.exists() else []
    return list(csv.DictReader(lines, delimiter="\t"))


# Rows and columns may count from 0 or 1, and bits from either corner.
REFUSED_TABLES = re.compile("field-changes|side-number|prose-only|row-col|bare-move|hex-|bit-")


@pytest.mark.parametrize("case", table_cases(), ids=[case["file"] for case in table_cases()])
def test_tables(flipdrop, case):
    path, expected, status = DATA / "tables" / case["file"], None, 2
    if not REFUSED_TABLES.match(path.name):
        expected = next(path.parent.glob(f"{path.name}.expected.*")).read_text()
        status = int("invalid" in expected)
    done = flipdrop(*case["arguments"].split(), path, status=status)
    assert done.stdout == expected or (case["verdict"] != "read" and expected is None)
    says = path.with_name(f"{path.name}.says")
    if says.exists() and (status == 2 or case["verdict"] == "read"):
        assert re.search(says.read_text().strip(), done.stderr.replace(str(path), ""), re.I)
