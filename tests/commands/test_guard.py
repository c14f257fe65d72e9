"""No output replaces an input, and no earlier result outlives a run that failed."""

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

EAST = """#include <flipdrop/pair.h>
#include "mask.json"
#include "mask.h"
#include "empty.h"
static uint64_t naive(uint64_t d) { return (d & 0x7f7f7f7f7f7f7f7f) << 1; }
static uint64_t fast(uint64_t d) { return d << 1 & MASK; }
FLIPDROP_PAIR(east, naive, fast, FLIPDROP_BOARD);
"""
FILES = {
    "east.c": EAST,
    "mask.h": "#define MASK NOT_A\n",
    "mask.json": "#define NOT_A 0xfefefefefefefefe\n",
    "empty.h": "",
    "flipdrop.toml": '[candidate]\nsources = ["*.c"]\n',
    "corpus/pair.east/kept.json": "12345678",
    "games.txt": "f5d6\n",
    "boards.json": "[[0,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]\n",
    "main.py": "import helper\n",
    "helper.py": "print(0)\n",
    "bench.json": '{"format": "flipdrop-bench"}',
}


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    Path("soft.json").symlink_to("games.txt")
    Path("dangling").symlink_to("new")
    os.link("boards.json", "hard.json")


@pytest.mark.parametrize(
    "command",
    [
        "check --json east.c",
        "check nosuch --junit=east.c",
        "check --markdown mask.h",
        "check --time 0 --json mask.json",
        "check --time 0 --json empty.h",
        "check --json flipdrop.toml",
        "check --corpus corpus --json corpus/pair.east/kept.json",
        "check --json new --junit ./new",
        "check --json new --markdown dangling",
        "check --json - --junit /dev/stdout",
        "bench --input games.txt --json soft.json",
        "prove --json mask.h",
        "prove --json mask.json",
        "check --positions boards.json --json hard.json",
        "regress HEAD --markdown east.c",
        "compare --json bench.json other.json",
        "report --csv bench.json other.json",
        "report bench.json --html bench.json",
        "stress blocks main.py --input boards.json --save hard.json",
        "stress blocks --save helper.py -- python3 main.py",
    ],
)
def test_an_input_is_never_an_output(flipdrop, command):
    before = contents()
    message = flipdrop(*command.split(), status=2).stderr
    assert "would overwrite" in message or "the same place" in message
    assert contents() == before


@pytest.mark.parametrize("code", ["#error", r'__asm__(".data; .incbin \"boards.json\"; .text");'])
def test_a_file_survives_a_build_whose_inputs_are_not_known(flipdrop, code):
    Path("east.c").write_text(f"{code}\n{EAST}")
    before = contents()
    flipdrop("check", "--json", "boards.json", status=2)
    assert contents() == before


@pytest.mark.parametrize(
    "command, status",
    [
        ("othello replay games.txt >> games.txt", 2),
        ("othello replay < games.txt >> soft.json", 2),
        ("blocks solve boards.json >> hard.json", 2),
        ("othello replay games.txt new > new", 2),
        ("check --json new > new", 2),
        ("othello replay games.txt --output summary > summary", 0),
    ],
)
def test_standard_output_is_an_output_too(build, command, status):
    before = contents()
    done = subprocess.run(["sh", "-c", f'"$0" {command}', build / "flipdrop"], capture_output=True)
    assert done.returncode == status and (b"standard output" in done.stderr) == bool(status)
    assert all(path.read_bytes() == content for path, content in before.items())


@pytest.mark.parametrize("mishap", ["--time=soon", "--nosuch", "nosuch", "--candidate=gone.c"])
def test_no_pass_outlives_a_failed_run(flipdrop, mishap):
    outputs = "--json", "dangling", "--junit", "cases", "--markdown", "page"
    flipdrop("check", "--time", 0, *outputs)
    assert ElementTree.parse("cases").find("testcase").get("classname") == "pair.east"
    assert Path("page").read_text().startswith("## Check: passed")
    flipdrop("check", "--help", *outputs)
    flipdrop("report", "new")
    flipdrop("check", *outputs, mishap, status=2)
    assert not any(map(os.path.exists, ("new", "cases", "page")))


def test_outputs_replace_earlier_ones_and_files_with_their_suffix(flipdrop):
    Path("old.json").write_text("cut sho")
    flipdrop("check", "--time=0", "--json=old.json", "--json", "old.json", "--junit", os.devnull)
    for _ in range(2):
        flipdrop("report", "old.json", "--csv", "table", "--markdown", "page")
    assert "pair.east" in Path("table").read_text()
