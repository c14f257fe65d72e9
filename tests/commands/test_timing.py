"""What `bench` and `compare` give a user's function. Calls are counted, and none is timed."""

import json
import subprocess

import pytest

from harness.candidate.loading import build_candidate
from harness.candidate.project import project_of_files

# `repeats` is true if a case that is being timed was among the last million.
WATCH = """\
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <string.h>
static uint64_t calls, keys[1 << 22], when[1 << 22];
static int is_timed(void) { return !strcmp(program_invocation_short_name, "flipdrop-bench"); }
static int repeats(uint64_t key)
{
    uint64_t slot = key * 0x9e3779b97f4a7c15 >> 42;
    int is_repeat = ++calls > 1 && when[slot] && keys[slot] == key && calls - when[slot] < 1000000;
    keys[slot] = key, when[slot] = calls;
    return is_repeat && is_timed();
}
"""
PAIR = WATCH + """\
#include <flipdrop/pair.h>
static uint64_t naive(uint64_t x) { return x + 1; }
static uint64_t fast(uint64_t x) { return 1 + x + (%s); }
FLIPDROP_PAIR(up, naive, fast, FLIPDROP_BOARD);
"""


def test_no_case_of_a_pair_repeats_within_a_million(flipdrop, candidate):
    source = candidate(PAIR % "repeats(x)")
    done = flipdrop("bench", *source, "--time", 1, "--backend", "fast", "--json", "-")
    [row] = json.loads(done.stdout)["benchmarks"]
    assert row["workload_version"] == 2 and row["empty_loop_time"] > 0


def test_no_position_of_a_single_form_repeats(flipdrop, candidate):
    source = candidate(WATCH + """#include "walk.h"
        uint64_t candidate_othello8_moves(uint64_t mover, uint64_t opponent)
        {
            uint64_t key = (mover ^ mover >> 29) * 0xd1342543de82ef95 + opponent;
            return walk_moves(8, mover, opponent) ^ repeats(key);
        }""")
    table = flipdrop("bench", *source, "--time", 0.01, "--backend", "candidate").stdout
    assert "the empty loop takes" in table


def test_one_wrong_answer_in_the_middle_of_a_sample_is_seen(flipdrop, candidate):
    source = candidate(PAIR % "++calls == 4 * 4096 + 9 && is_timed()")
    assert "pair.up/fast is wrong" in flipdrop("bench", *source, "--time", 0.5, status=1).stderr


def test_a_small_domain_is_timed_too(flipdrop, candidate):
    source = candidate((PAIR % "0").replace("FLIPDROP_BOARD", "FLIPDROP_SQUARE"))
    assert "#2" in flipdrop("bench", *source, "--time", 0.01).stdout


def functions_in(module):
    table = subprocess.run(["nm", module], capture_output=True, text=True, check=True).stdout
    return {row[2]: int(row[0], 16) for row in map(str.split, table.splitlines()) if len(row) == 3}


@pytest.mark.parametrize(
    "compiler, linker, step", [("gcc", "bfd", 8), ("gcc", "gold", 8), ("clang", "bfd", 16)]
)
def test_layouts_move_code_and_data(folder, monkeypatch, compiler, linker, step):
    monkeypatch.setenv("CC", compiler)
    monkeypatch.setenv("LDFLAGS", f"-fuse-ld={linker}")
    (folder / "p.c").write_text(PAIR % "repeats(x)")
    movable = build_candidate(project_of_files(["p.c"], folder), movable=True).modules[""].movable
    places = []
    for layout in range(8):
        movable.lay_out(layout, 0, folder / "module.so")
        places.append(functions_in(folder / "module.so"))
    [loop] = (name for name in places[0] if name.endswith("_fast"))
    offsets = {(each[loop] - places[0][loop]) % 64 for each in places}
    assert offsets == set(range(0, 64, step))
    assert len({each["keys"] - each["when"] for each in places}) > 4


def test_single_forms_are_not_vectorized(folder):
    (folder / "m.c").write_text("""#include <flipdrop/candidate.h>
        uint64_t candidate_othello8_moves(uint64_t a, uint64_t b) { return a << 8 & b; }""")
    module = build_candidate(project_of_files(["m.c"], folder)).folder / "module.so"
    command = ["objdump", "--disassemble=flipdrop_moves_loop8", "--no-show-raw-insn", module]
    code = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "ret" in code and not any(vector in code for vector in ("mm0", ".2d"))
