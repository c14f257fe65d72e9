"""FLIPDROP_PAIR: any fast function against its naive twin."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from candidates import TESTS, passed

ROOK = TESTS.parent / "docs/examples/rook.c"
INCLUDE = TESTS.parent / "engine/include"
HEAD = """#include <flipdrop/pair.h>
#include <stdlib.h>
static int count(uint64_t board) { int n = 0; for (; board; board >>= 1) n += board & 1; return n; }
"""


def counter(fault):
    fast = f"static int fast(uint64_t board) {{ {fault}; return __builtin_popcountll(board); }}\n"
    return HEAD + fast + "FLIPDROP_PAIR(bits, count, fast, FLIPDROP_BOARD);\n"


def test_the_example_is_checked_ranked_and_reported(flipdrop, folder):
    done = flipdrop("check", "--candidate", ROOK, "--time", 0.2, "--json", "check.json")
    assert done.stdout.startswith("Backends: rook_subtract rook_fill\n")
    assert passed(done.stdout) == ["pair.rook"]
    table = flipdrop("bench", "--candidate", ROOK, "--time", 0.1, "--json", "bench.json").stdout
    rows = json.loads(Path("bench.json").read_text())["benchmarks"]
    rows.sort(key=lambda row: -row["items_per_second"])
    ranked = [(row["backend"], str(rank)) for rank, row in enumerate(rows, 1)]
    assert re.findall(r"(?m)^pair.rook +(\w+) .* #(\d)$", table) == ranked and len(rows) == 3
    assert "rook_subtract" in flipdrop("report", "check.json", "bench.json").stdout


def test_arguments_are_of_their_kinds_and_reach_their_ends(flipdrop, candidate):
    source = HEAD + """
        static int wary(uint64_t a, int square, uint64_t b, uint64_t n) {
            if (a & b || square < 0 || square > 63 || (a | b) >> square & 1 || n > 999999) abort();
            return 0;
        }
        static int zero(uint64_t a, int square, uint64_t b, uint64_t n) { return END; }
        #define KINDS FLIPDROP_BOARD, FLIPDROP_EMPTY_SQUARE, FLIPDROP_OTHER_BOARD
        FLIPDROP_PAIR(four, wary, zero, KINDS, FLIPDROP_BELOW(1000000));"""
    flipdrop("check", *candidate(source.replace("END", "0")), "--time", 0.2)
    ends = "n == 999999 && count(a) > 20 && count(b) > 20 && count(a | b) == 63"
    wrong = candidate(source.replace("END", ends), "a.cpp")
    assert ", 999999)" in flipdrop("check", *wrong, "--time", 600, status=1).stdout


@pytest.mark.parametrize(
    "condition, board",
    [
        ("board == UINT64_MAX", 2**64 - 1),
        ("board == 1ull << 37", 1 << 37),
        ("!(~board & 0x8100000000001081) && count(board) % 2", 0x8100000000001081),
    ],
    ids=["full", "one bit", "parity"],
)
def test_a_fault_is_shrunk_and_shown_as_a_call(flipdrop, candidate, reproduce, condition, board):
    mine = candidate(counter(f"if ({condition}) return -1"))
    report = flipdrop("check", *mine, "--save", "found", status=1).stdout
    assert f"expected {board.bit_count()}, got -1" in report
    assert f"\nfast({board:#018x})\n" in report
    assert "".join(re.findall(r"(?m)^[1-8] .*", report)).count("#") == board.bit_count()
    [text] = Path().glob("found/*/case.txt")
    flipdrop("check", *mine, "--input", text.rename("moved.txt"), status=1)


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cpp_enums_and_templates_compile_under_strict_warnings(compiler, folder):
    (folder / "a.cpp").write_text("""#include <flipdrop/pair.h>
        enum Square : int {};
        namespace chess { template <int N> bool has(uint64_t b, Square s) { return b >> s & N; } }
        template <class Board> static int naive(Board b, int s) { return b >> s & 1; }
        FLIPDROP_PAIR(bit, naive, chess::has<1>, FLIPDROP_BOARD, FLIPDROP_BELOW(64));
        int main() { return flipdrop_lines_2->pair->gives_unsigned_word; }""")
    strict = "-std=c++11 -Wall -Wextra -Wconversion -Wold-style-cast -Werror".split()
    subprocess.run([compiler, *strict, f"-I{INCLUDE}", folder / "a.cpp"], check=True)
    subprocess.run(["./a.out"], check=True)


def test_the_naive_function_can_be_at_fault(flipdrop, candidate):
    swapped = counter("if (board >> 60 == 9) abort()").replace("count, fast,", "fast, count,")
    assert "crash on reference" in flipdrop("check", *candidate(swapped), status=1).stdout


@pytest.mark.parametrize("fuzzer", ["libfuzzer", "afl"])
def test_fuzzers_steer_by_the_users_branches(flipdrop, candidate, fuzzer):
    """One board in four billion, which a fuzzer finds only by seeing the comparison."""
    mine = candidate(counter("if ((uint32_t)board == 0xbf8d5b29) return -1"))
    done = flipdrop("fuzz", *mine, "--fuzzer", fuzzer, "--jobs", 1, "--time", 60, status=1)
    assert "fast(0x00000000bf8d5b29)" in done.stdout


def test_pairs_in_a_library_and_beside_kernels(flipdrop, candidate, folder):
    source = candidate(counter("if (!board) return 1"))[1]
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{INCLUDE}", source, "-o", "mine.so"], check=True)
    files = [f"--candidate={name}" for name in ("mine.so", ROOK, ROOK.with_name("candidate.c"))]
    listed = flipdrop("check", *files, "--written", "--list").stdout.split()
    assert sorted(listed) == ["othello8.flips", "othello8.moves", "pair.bits", "pair.rook"]
    assert "divergence on fast" in flipdrop("check", "pair.bits", *files, status=1).stdout


@pytest.mark.parametrize(
    "line, message",
    [
        ("bits, count, other, FLIPDROP_SQUARE", r"mine\.c:7: .*arguments differ from .*mine\.c:5"),
        ("bits, fast, other, FLIPDROP_BOARD", "its naive function is fast, but count"),
        ("bits, count, fast, FLIPDROP_BOARD", "fast is already its fast function"),
        ("same, count, count, FLIPDROP_BOARD", "count is paired with itself"),
        ("same, count, alias, FLIPDROP_BOARD", "count is paired with itself"),
        ("bits, count, avx2, FLIPDROP_BOARD", "may not be called avx2"),
        ("bits, count, half, FLIPDROP_BOARD", "half must return an integer"),
        ("bits, count, other, 64", "each argument must be FLIPDROP_BOARD"),
        ("bits, count, other, FLIPDROP_BELOW(0)", "n from 1 to"),
        ("bits, count, other, FLIPDROP_BORD", "FLIPDROP_BORD. undeclared"),
        ("bits, count, other" + ", FLIPDROP_BOARD" * 5, "at most four arguments"),
    ],
)
def test_bad_lines_are_explained(flipdrop, candidate, line, message):
    names = "".join(f"static int {name}(uint64_t b) {{ return 0; }} " for name in ("other", "avx2"))
    names += "static double half(uint64_t b) { return 0.5; }"
    source = f"{counter('')}{names}\nFLIPDROP_PAIR({line});".replace("alias", "ALIAS")
    source = source.replace("#include <stdlib.h>", "#define ALIAS count")
    assert re.search(message, flipdrop("check", *candidate(source), status=2).stderr)


@pytest.mark.parametrize("name", ["mine.c", "mine.cpp"])
@pytest.mark.parametrize("wide", ["unsigned __int128", "__int128", "double"])
def test_a_parameter_that_the_arguments_cannot_fill_is_refused(flipdrop, candidate, name, wide):
    source = counter("").replace("int fast(uint64_t board)", f"int fast({wide} board)")
    complaint = flipdrop("check", *candidate(source, name), status=2).stderr
    assert "integers of at most 64" in complaint.replace("_", " ").lower()


def test_numbers_print_as_numbers(flipdrop, candidate):
    source = """#include <flipdrop/pair.h>
        static uint64_t naive(uint64_t n) { return n * n; }
        static uint64_t fast(uint64_t n) { return (uint32_t)(n * n); }
        FLIPDROP_PAIR(square, naive, fast, FLIPDROP_BELOW(1000000));"""
    report = flipdrop("check", *candidate(source), status=1).stdout
    assert "result: expected 4294967296, got 0\nnaive(65536)\nfast(65536)\n" in report


def test_two_files_may_not_give_one_name_two_naive_functions(flipdrop, candidate):
    first = candidate(counter(""), "a.c")
    same = counter("").replace("fast", "other")
    flipdrop("check", *first, *candidate(same, "b.c"), "--time", 0)
    other = candidate(same.replace("int n = 0", "int n = 1"), "b.c")
    assert "gives other answers" in flipdrop("check", *first, *other, status=2).stderr
