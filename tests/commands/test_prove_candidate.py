"""`flipdrop prove --candidate`, as a user runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CONFIRMED = "Confirmed by running the code."

# right_moves and right_flips, and short names for the functions to define.
PRELUDE = """
#define candidate_othello8_moves right_moves
#define candidate_othello8_flips right_flips
#include "candidate.c"
#undef candidate_othello8_moves
#undef candidate_othello8_flips
#include <assert.h>
#include <flipdrop/pair.h>
#include <stdlib.h>
#include <time.h>
#ifdef __cplusplus
#define LINKED extern "C"
#else
#define LINKED
#endif
typedef uint64_t u64;
#define MOVES LINKED u64 candidate_othello8_moves(u64 m, u64 o)
#define FLIPS LINKED u64 candidate_othello8_flips(u64 m, u64 o, int s)
#define BATCH LINKED void candidate_othello8_moves_batch( \\
    const u64 *m, const u64 *o, u64 *legal, size_t n)
#define EACH for (size_t i = 0; i < n; i++)
#define INIT LINKED void candidate_init(void)
"""


@pytest.fixture
def prove(flipdrop, root, tmp_path):
    """Gives the verdicts."""

    def run(source, *arguments, status, name="mine.c", prelude=PRELUDE, **variables):
        (tmp_path / name).write_text(prelude + source)
        includes = f"-I{root}/docs/examples -I{root}/tests/candidates"
        environment = {**os.environ, "CPPFLAGS": includes, **variables}
        arguments = "--candidate", name, "--json", "proof.json", *arguments
        run.done = flipdrop("prove", *arguments, status=status, cwd=tmp_path, env=environment)
        record = tmp_path / "proof.json"
        return json.loads(record.read_text())["claims"] if record.exists() else None

    return run


def test_naive_loops_are_proved_in_every_form(prove):
    source = """#include "walk.h"
    u64 candidate_othello6_moves(u64 m, u64 o) {
        u64 legal = 0;
        for (u64 empty = ~(m | o) & 0x3f3f3f3f3f3f; empty; empty &= empty - 1)
            legal |= walk_flips(6, m, o, __builtin_ctzll(empty)) ? empty & -empty : 0;
        return legal; }
    u64 candidate_othello6_flips(u64 m, u64 o, int s) { return walk_flips(6, m, o, s); }
    FLIPS { return walk_flips(8, m, o, s); }
    void candidate_othello8_flips_batch(
        const u64 *m, const u64 *o, const uint8_t *s, u64 *f, size_t n)
    { EACH f[i] = right_flips(m[i], o[i], s[i]); }
    int candidate_blocks_solve(const uint8_t *cells, int rows, int columns) { return 0; }"""
    verdicts = prove(source, status=0)
    assert [(row["operation"], row["backend"], row["status"]) for row in verdicts] == [
        ("othello8.flips", "candidate", "proved"),
        ("othello8.flips", "candidate-single", "proved"),
        ("othello6.moves", "candidate", "proved"),
        ("othello6.flips", "candidate", "proved"),
    ]
    assert prove.done.stdout.startswith("Skipped blocks.solve")
    assert prove.done.stdout.endswith("4 of 4 claims proved.\n")


def test_only_what_is_promised_is_asked_for(prove):
    source = """FLIPS {
        assert(!((m | o) >> s & 1) && !(m & o) && ((m | o) & 0x1818000000) == 0x1818000000);
        return right_flips(m, o, s); }"""
    prove(source, status=0)


def test_a_needle_is_shown_by_a_small_position(prove):
    source = """FLIPS {
        u64 miss = (m >> 48 ^ 0x4d92) | ((o & 0xffff) ^ 0x6b35), flips = right_flips(m, o, s);
        return flips & ~(flips & -flips & -((miss - 1) >> 63)); }"""
    (verdict,) = prove(source, status=1)
    assert verdict["status"] == "refuted" and verdict["message"].endswith(CONFIRMED)
    fields = dict(line.split(": ") for line in verdict["message"].splitlines() if ": " in line)
    mover, opponent = int(fields["mover"], 16), int(fields["opponent"], 16)
    assert (mover >> 48, opponent & 0xFFFF) == (0x4D92, 0x6B35)
    assert (mover | opponent).bit_count() <= 7 + 9 + 4 + 2  # the needle, the centre and one run
    assert fields["position"].count("O") == opponent.bit_count()
    assert prove.done.stdout.startswith("REFUTED    othello8.flips  candidate  flips differs")


TABLES = """
static u64 *bits, (*chosen)(u64, u64, int);
INIT {
    bits = malloc(64 * sizeof *bits);
    for (int i = 0; i < 64; i++) bits[i] = i == WRONG ? 0 : 1ull << i;
    chosen = right_flips;
}
FLIPS { return chosen(m, o, s) & -(bits[s] >> s); }
int main(void) { return 3; }
"""


def test_tables_are_as_candidate_init_leaves_them(prove):
    prove(f"#define WRONG 64{TABLES}", status=0)
    (verdict,) = prove(f"#define WRONG 61{TABLES}", status=1)
    assert "move: f8\n" in verdict["message"] and verdict["message"].endswith(CONFIRMED)


def test_cpp_in_several_files_with_a_constructor(prove, tmp_path):
    (tmp_path / "masks.cpp").write_text("""#include <cstdint>\n#include <vector>
    static std::vector<uint64_t> masks(64, ~0ull);
    static uint64_t shift(int square) { return masks.at(square); }
    uint64_t mask(int square) { return shift(square); }""")
    source = """#include <functional>\n#include <vector>
    u64 mask(int);
    static std::function<u64(int)> chosen = mask;
    FLIPS { std::vector<u64> v(64); v[s] = right_flips(m, o, s); return v[s] & chosen(s); }"""
    prove(source, "--candidate", "masks.cpp", status=0, name="mine.cpp")


# The source, the status, and part of the message.
VERDICTS = {
    "a counter": (
        "MOVES { static long calls; return ++calls > 3000000 ? 0 : right_moves(m, o); }",
        "unknown", "the variable candidate_othello8_moves.calls changes between calls",
    ),
    "a variable that another function changes": (
        """static u64 mask = -1, *places[] = {&mask};
        static void clear(u64 **p) { **p = 0; }
        MOVES { return right_moves(m, o) & mask; }
        int candidate_blocks_solve(const uint8_t *c, int r, int n) { clear(places); return 0; }""",
        "unknown", "the variable mask changes between calls",
    ),
    "scratch space": (
        "static u64 w[2]; MOVES { w[0] = m; w[1] = o; return right_moves(w[0], w[1]); }",
        "proved", "for every position",
    ),
    "scratch space that is not always written": (
        "static u64 w; MOVES { if (m) w = m; return right_moves(w, o); }",
        "unknown", "the variable w changes between calls",
    ),
    "a table that depends on the clock": (
        "static u64 mask; INIT { mask = -(time(0) > 0); }"
        "MOVES { return right_moves(m, o) & mask; }",
        "unknown", "the variable mask is set by start-up code that uses time",
    ),
    "assembly": (
        'MOVES { __asm__("" : "+r"(m)); return right_moves(m, o); }',
        "unknown", "inline assembly is not modelled, in candidate_othello8_moves (mine.c:",
    ),
    "a function in assembly": (
        '__asm__(".globl candidate_othello8_moves\\ncandidate_othello8_moves: ret");',
        "unknown", "candidate_othello8_moves is in assembly",
    ),
    "the wrong type": (
        "unsigned candidate_othello8_moves(u64 m, u64 o) { return 0; }",
        "unknown", "does not have the type that its header declares",
    ),
    "a shift by 64": (
        "FLIPS { return right_flips(m, o, s) | (0ull << (s + 1)); }",
        "undefined", "move: h8",
    ),
    "a read of junk": (
        "MOVES { u64 w[2]; w[m == 0x4d926b35] = 0; return right_moves(m, o) | w[0]; }",
        "undefined", "the outcome depends on w, which was not written",
    ),
    "a failed assertion": (
        "MOVES { assert(m != 0x4d926b35); return right_moves(m, o); }",
        "refuted", f"mover: 0x000000004d926b35\nopponent: 0x0000001810000000\n{CONFIRMED}",
    ),
    "a crash at the start": (
        "INIT { abort(); } MOVES { return right_moves(m, o); }",
        "refuted", "it crashed (Aborted) in candidate_init",
    ),
    "an overrun at the start": (
        "static u64 t[8]; INIT { for (int i = 0; i < 9; i++) t[i] = 1; } MOVES { return t[0]; }",
        "undefined", "out of range in candidate_init or a static constructor (mine.c:",
    ),
    "a batch with no tail": (
        "BATCH { n &= ~1; EACH legal[i] = right_moves(m[i], o[i]); }",
        "undefined", "the outcome depends on legal, which was not written",
    ),
    "a batch that needs alignment": (
        """typedef u64 two __attribute__((vector_size(16)));
        BATCH { if (n > 1) *(two *)legal = (two){0}; EACH legal[i] = right_moves(m[i], o[i]); }""",
        "undefined", "legal is used as if aligned to 16 bytes",
    ),
    "a batch that is wrong at one alignment": (
        "BATCH { EACH legal[i] = (uintptr_t)m % 64 == 24 ? 0 : right_moves(m[i], o[i]); }",
        "refuted", CONFIRMED,
    ),
    "a batch whose lanes mix": (
        "BATCH { EACH legal[i] = right_moves(m[i], o[i == 5 && m[3] == 0x6b35 ? 0 : i]); }",
        "refuted", "lane: 5 of 6",
    ),
    "a needle in the main loop of a long batch": (
        """BATCH { EACH legal[i] = right_moves(m[i], o[i]);
        for (size_t i = 0; i < n / 32; i++) legal[i] &= -(u64)(m[i] != 0x6b35); }""",
        "refuted", "lane: 0 of 32",
    ),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(name, prove):
    source, status, message = VERDICTS[name]
    (verdict,) = prove(source, status={"proved": 0, "unknown": 2}.get(status, 1))
    assert verdict["status"] == status and message in verdict["message"]


def test_wide_shifts_are_allowed_only_if_their_result_does_not_matter(prove):
    (verdict,) = prove(VERDICTS["a shift by 64"][0], "--wide-shifts", status=0)
    assert verdict["message"].endswith("with wide shifts allowed")
    source = "FLIPS { return right_flips(m, o, s) | (2ull << s ^ 1ull << (s + 1)); }"
    (verdict,) = prove(source, "--wide-shifts", status=1)
    assert verdict["status"] == "undefined" and "what a shift by the width" in verdict["message"]


PAIRS = """
static u64 walk(u64 board, int square)
{
    u64 seen = 0;
    for (int s = square + 8; s < 64; s += 8) { seen |= 1ull << s; if (board >> s & 1) break; }
    return seen;
}
static u64 subtract(u64 board, int square)
{
    u64 ray = 0x0101010101010100ull << square, stops = board & ray;
    return (stops ^ (stops - 1)) & ray;
}
static u64 rarely(u64 b, int s) { return subtract(b, s) ^ (s == 40 && b == 0x4d926b35); }
static int count(u64 b) { int n = 0; for (; b; b &= b - 1) n++; return n; }
static int built_in(u64 b) { return __builtin_popcountll(b); }
static u64 zero(u64 a, u64 b, int s, u64 n) { return 0; }
static u64 broken_promise(u64 a, u64 b, int s, u64 n) { return a & b | (a | b) >> s & 1 | n > 999; }
static u64 largest(u64 a, u64 b, int s, u64 n)
{ return n == 999 && s == 63 && ~(a | b) == 1ull << s; }
#define FOUR FLIPDROP_BOARD, FLIPDROP_OTHER_BOARD, FLIPDROP_EMPTY_SQUARE, FLIPDROP_BELOW(1000)
FLIPDROP_PAIR(ray, walk, subtract, FLIPDROP_BOARD, FLIPDROP_SQUARE);
FLIPDROP_PAIR(ray, walk, rarely, FLIPDROP_BOARD, FLIPDROP_SQUARE);
FLIPDROP_PAIR(count, count, built_in, FLIPDROP_BOARD);
FLIPDROP_PAIR(kinds, zero, broken_promise, FOUR);
FLIPDROP_PAIR(kinds, zero, largest, FOUR);
"""


def test_pairs(prove):
    verdicts = {row["backend"]: row for row in prove(PAIRS, status=1)}
    assert {name: row["status"] for name, row in verdicts.items()} == {
        "subtract": "proved", "rarely": "refuted", "built_in": "proved",
        "broken_promise": "proved", "largest": "refuted",
    }
    assert verdicts["rarely"]["operation"] == "pair.ray"
    lines = verdicts["rarely"]["message"].splitlines()
    assert lines[0] == "result differs from walk" and lines[-1] == CONFIRMED
    assert lines[1].startswith("when built by ") and "rarely(0x000000004d926b35, 40)" in lines


def test_a_pair_in_cpp_is_chosen_by_name(prove):
    (verdict,) = prove(PAIRS, "pair.ray", "--backend", "subtract", status=0, name="mine.cpp")
    assert verdict["claim"] == "subtract"


def test_time_can_run_out(prove):
    source = """static u64 a(u64 x, u64 y) { return x * (y + 1); }
    static u64 b(u64 x, u64 y) { return x * y + x; }
    FLIPDROP_PAIR(product, a, b, FLIPDROP_BOARD, FLIPDROP_BOARD);"""
    (verdict,) = prove(source, "--time", 2, status=2)
    assert verdict["status"] == "unknown" and verdict["message"].startswith("time ran out")


def test_neon_is_proved_on_any_processor(prove):
    if os.uname().machine != "aarch64" and not Path("/usr/aarch64-linux-gnu").exists():
        pytest.skip("neon: there is no C library for aarch64")
    source = """#include <arm_neon.h>
    MOVES { return right_moves(vaddvq_u64((uint64x2_t){m, 0}), o); }"""
    prove(source, status=0, CFLAGS="--target=aarch64-linux-gnu")


@pytest.mark.parametrize("source, message", [
    ("int x = ;", "mine.c does not compile with"),
    ("int x;", "none of a candidate's functions is defined"),
    ("int candidate_blocks_solve(const uint8_t *c, int r, int n) { return 0; }", "not provable"),
    ("FLIPDROP_PAIR(same, labs, labs, FLIPDROP_SQUARE);", "with itself"),
])
def test_a_file_with_nothing_to_prove_is_refused(source, message, prove):
    assert prove(source, status=2) is None and message in prove.done.stderr


def test_a_shared_library_is_refused(flipdrop, root, build, tmp_path):
    source, library = root / "docs/examples/candidate.c", tmp_path / "mine.so"
    subprocess.run(
        ["cc", "-shared", "-fPIC", f"-I{build}/include", source, "-o", library], check=True
    )
    assert (
        "mine.so is a shared library" in flipdrop("prove", "--candidate", library, status=2).stderr
    )


def test_a_missing_tool_is_named(flipdrop, tmp_path):
    done = flipdrop(
        "prove", status=2, env={"PATH": str(tmp_path), "FLIPDROP_PYTHON": sys.executable}
    )
    assert "clang is not installed" in done.stderr
    bare = tmp_path / "python-without-packages"
    bare.write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    bare.chmod(0o755)
    done = flipdrop("prove", status=2, env={**os.environ, "FLIPDROP_PYTHON": str(bare)})
    assert "z3 is not installed" in done.stderr
