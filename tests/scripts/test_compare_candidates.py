"""`flipdrop compare` on two candidates: each is built from its own files, or none is timed."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.compare.own_files import borrowed_by_file as borrowed

WRAPPER = """\
#include <flipdrop/candidate.h>
#include "walk.h"
#include <engine.h>
uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square)
{
    for (volatile int i = 0; i < DELAY; i++) {}
    return walk_flips(8, mover, opponent, square);
}
"""


@pytest.fixture
def trees(tmp_path, root, monkeypatch):
    """Works in `new`, beside `old`. Their wrappers are the same, and new's engine is slower."""
    for side, delay in (("old", 0), ("new", 1000)):
        (tmp_path / side / "src").mkdir(parents=True)
        (tmp_path / side / "src/engine.h").write_text(f"#define DELAY {delay}\n")
        (tmp_path / side / "wrap.c").write_text(WRAPPER)
        shutil.copy(root / "tests/candidates/walk.h", tmp_path / side)
    monkeypatch.chdir(tmp_path / "new")
    return tmp_path


def test_a_relative_flag_means_each_sides_own_folder(flipdrop, trees, monkeypatch):
    monkeypatch.setenv("CPPFLAGS", "-Isrc")
    done = flipdrop("compare", "../old/wrap.c", "wrap.c", "--time", 0.01, "--json", "-", status=1)
    record = json.loads(done.stdout)
    [row] = record["benchmarks"]
    assert (row["name"], row["verdict"]) == ("othello8.flips/candidate", "slower")
    assert "so as to get its own src/engine.h" in record["warnings"][0]


def test_a_flag_that_leads_both_to_one_tree_is_refused(flipdrop, trees, monkeypatch):
    monkeypatch.setenv("CPPFLAGS", "-I../new/src")
    done = flipdrop("compare", "../old/wrap.c", "wrap.c", status=2)
    assert f"reads {trees}/new/src/engine.h in place of its own src/engine.h" in done.stderr


def test_libraries_that_load_one_engine_are_refused(flipdrop, trees, root, monkeypatch):
    for side in ("old", "new"):
        build = f"""echo 'int {side};' | cc -shared -fPIC -xc - -o libengine.so &&
            cc -shared -fPIC -Isrc -I"$0" wrap.c -L. -Wl,--no-as-needed -lengine -o wrap.so"""
        subprocess.run(["sh", "-c", build, root / "engine/include"], cwd=trees / side, check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(trees / "new"))
    done = flipdrop("compare", "../old/wrap.so", "wrap.so", status=2)
    assert f"{trees}/new/libengine.so in place of its own" in done.stderr


def test_files_that_both_read_are_named(flipdrop, trees, monkeypatch):
    monkeypatch.chdir(trees / "old")
    monkeypatch.setenv("CPPFLAGS", "-Isrc")
    shutil.copy("wrap.c", "copy.c")
    table = flipdrop("compare", "wrap.c", "copy.c", "--time", 0.01, "--threshold", 1000).stdout
    assert "both sides read src/engine.h, walk.h, so no change there is measured" in table


@pytest.mark.parametrize(
    "here, file, other, read, own",
    [
        ("new", "old/test/a.c", "new/test/a.c", "new/src/e.c", "old/src/e.c"),
        ("new", "new/base/a.c", "new/a.c", "new/src/e.c", "new/base/src/e.c"),
        ("new/build", "new/base/a.c", "new/a.c", "new/src/e.c", "new/base/src/e.c"),
        ("new", "new/a.c", "new/next/a.c", "new/next/src/e.c", "new/src/e.c"),
        ("old", "new/b.c", "old/test/a.c", "old/lib/e.a", "new/lib/e.a"),
        ("elsewhere", "old/a.c", "new/a.c", "new/src/e.c", "old/src/e.c"),
        (".", "old/a.c", "new/a.c", "src/e.c", "old/src/e.c"),
    ],
)
def test_a_borrowed_file_is_found_in_any_layout(
    tmp_path, monkeypatch, here, file, other, read, own
):
    (tmp_path / here).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / here)
    file, other, read, own = (tmp_path / name for name in (file, other, read, own))
    for path in (read, own):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("same")
    assert not list(borrowed(file, other, {read})), "an unchanged file may be shared"
    own.write_text("else")
    assert {loan.own_top / loan.name for loan in borrowed(file, other, {read})} == {own}
    assert not list(borrowed(file, other, {own, Path("/usr/include/stdint.h")}))


def test_every_fast_function_of_a_pair_is_compared(flipdrop, tmp_path):
    pairs = """#include <flipdrop/pair.h>
        static int naive(uint64_t x) { int n = 0; for (; x; x >>= 1) n += x & 1; return n; }
        static int sparse(uint64_t x) { int n = 0; for (; x; x &= x - 1) n++; return n; }
        static int builtin(uint64_t x)
        {
            for (volatile int i = 0; i < DELAY; i++) {}
            return __builtin_popcountll(x);
        }
        FLIPDROP_PAIR(count, naive, sparse, FLIPDROP_BOARD);
        FLIPDROP_PAIR(count, naive, builtin, FLIPDROP_BOARD);
    """
    sides = tmp_path / "old.c", tmp_path / "new.c"
    for path, delay in zip(sides, ("0", "500")):
        path.write_text(pairs.replace("DELAY", delay))
    done = flipdrop("compare", *sides, "--threshold", 50, "--json", "-", status=1)
    verdicts = {row["name"]: row["verdict"] for row in json.loads(done.stdout)["benchmarks"]}
    assert set(verdicts) == {"pair.count/sparse", "pair.count/builtin"}
    assert verdicts["pair.count/builtin"] == "slower"
