"""FLIPDROP_TYPED_PAIR: functions over the user's own types."""

import json
import re
from pathlib import Path

import pytest

from candidates import passed


def typed(draw, naive="", fast="", show='flipdrop_show_number(view, "sum", out->sum);'):
    """Both sides add up the input's words, and then do as they are told."""
    add = "out->sum = in->a + in->b; memcpy(out->cells, in->cells, sizeof in->cells);"
    return f"""#include <flipdrop/pair.h>
#include <stdlib.h>
#include <string.h>
#define BITS(name) flipdrop_draw_bits(source, name)
#define BELOW(name, n) flipdrop_draw_below(source, name, n)
typedef struct {{ uint64_t a, b; unsigned __int128 wide; uint8_t cells[40 * 40]; }} In;
typedef struct {{ char odd; int64_t sum; unsigned __int128 wide; uint8_t cells[40 * 40]; }} Out;
static void draw(flipdrop_source *source, In *in) {{ {draw} }}
static void naive(const In *in, Out *out) {{ {add} {naive} }}
static void fast(const In *in, Out *out) {{ {add} {fast} }}
static void show(flipdrop_view *view, const Out *out) {{ {show} }}
FLIPDROP_TYPED_PAIR(mine, naive, fast, In, draw, Out, show);
"""


TWO = 'in->a = BITS("own"); in->b = BELOW("square", 81);'


def board(side):
    draw = f'for (int i = 0; i < {side * side}; i++) in->cells[i] = BELOW("stone", 3);'
    return {"draw": draw, "show": f'flipdrop_show_cells(view, "go", out->cells, {side}, {side});'}


def test_a_finding_names_its_draws_and_can_be_replayed(flipdrop, candidate, reproduce):
    mine = candidate(typed(TWO, fast="out->sum -= (in->a & 0x30) == 0x30 && in->b > 70;"))
    report = flipdrop("check", *mine, "--save", "found", status=1).stdout
    assert "sum: expected 119, got 118\n" in report
    assert "\nown = 0x0000000000000030 (bits 4, 5)\nsquare = 71\n" in report
    assert "square = 71" in reproduce(report)
    [text] = Path().glob("found/*/case.txt")
    assert text.read_text() == "0x0000000000000030, 71\n"
    flipdrop("check", *mine, "--input", text.rename("moved.txt"), status=1)
    # The frozen encoding: a header, a form and eight bytes, and one byte modulo the bound.
    stored = "00" * 13 + "00" + "3000000000000000" + f"{81 + 71:02x}"
    assert "square = 71" in flipdrop("check", *mine, "--bytes", stored, status=1).stdout


def test_a_large_board_is_drawn_in_its_own_shape(flipdrop, candidate):
    fault = "if (in->cells[18] == 2 && in->cells[19] == 1) out->cells[360] ^= 1;"
    report = flipdrop("check", *candidate(typed(**board(19), fast=fault)), status=1).stdout
    assert "go: differs at s19\nstone[18] = 2\nstone[19] = 1\nThe other 359 draws are 0." in report
    assert re.search(r"(?m)^ 1( \.){18} 2 +1( \.){18} 2$", report)
    assert re.search(r"(?m)^19( \.){19} +19( \.){18} 1$", report)


def test_of_a_huge_board_the_part_at_fault_is_drawn(flipdrop, candidate):
    fault = "out->cells[1599] ^= in->cells[1599] == 2;"
    report = flipdrop("check", *candidate(typed(**board(40), fast=fault)), status=1).stdout
    assert "go: differs at row 40, column 40" in report and "in which a is column 27" in report


def test_some_boards_are_nearly_full(flipdrop, candidate):
    fault = "int n = 0; for (int i = 0; i < 81; i++) n += in->cells[i] == 2; *out->cells ^= n > 75;"
    report = flipdrop("check", *candidate(typed(**board(9), fast=fault)), status=1).stdout
    assert report.count("] = 2") == 76


def test_wide_words_are_compared_only_on_the_board(flipdrop, candidate):
    draw = 'in->wide = BITS("low"); in->wide |= (unsigned __int128)BITS("high") << 64;'
    show = 'uint64_t words[] = {out->wide, out->wide >> 64};' \
           'flipdrop_show_bits(view, "attacks", words, 9, 9, 9, 1);'
    naive = "out->wide = in->wide << 9;"
    right = typed(draw, naive, "out->wide = in->wide << 56 >> 47;", show)
    flipdrop("check", *candidate(right), "--time", 0.1)
    wrong = typed(draw, naive, "out->wide = in->wide << 57 >> 48;", show)
    report = flipdrop("check", *candidate(wrong), status=1).stdout
    assert "attacks: differs at i9\nlow = 0x0000000000000000\nhigh = 0x0000000000000080" in report


def test_a_list_in_cpp_shrinks_to_the_item_at_fault(flipdrop, candidate):
    source = """#include <flipdrop/pair.h>
        #include <algorithm>
        #include <vector>
        using List = std::vector<int>;
        void draw(flipdrop_source *s, List *in) {
            for (auto n = flipdrop_draw_below(s, "length", 30); n--;)
                in->push_back(flipdrop_draw_below(s, "move", 5000));
        }
        void naive(const List *in, List *out) { for (int move : *in) out->push_back(move); }
        void fast(const List *in, List *out) {
            *out = std::move(*const_cast<List *>(in));  // each side has its own copy
            std::erase_if(*out, [](int m) { return FAULT; });
        }
        void show(flipdrop_view *v, const List *out) {
            for (int move : *out) flipdrop_show_number(v, "move", move);
        }
        FLIPDROP_TYPED_PAIR(list, naive, fast, List, draw, List, show);"""
    flipdrop("check", *candidate(source.replace("FAULT", "false"), "a.cpp"), "--time", 0.1)
    wrong = candidate(source.replace("FAULT", "m == 1234"), "a.cpp")
    report = flipdrop("check", *wrong, status=1).stdout
    assert "move: expected 1234, got no such value\nlength = 1\nmove = 1234\n" in report


def test_a_small_domain_is_exhausted_and_rejections_are_counted(flipdrop, candidate):
    draw = 'in->a = 1 + BELOW("n", 300); in->b = BELOW("k", in->a);' \
           "if (in->a % 3 == 0) flipdrop_reject(source);"
    naive = "if (in->a % 3 == 0) abort();"
    done = flipdrop("check", *candidate(typed(draw, naive)), "--time", 0, "--json", "-")
    [row] = json.loads(done.stdout)["targets"]
    assert re.match(r"exhausted: all 30,000 possible cases; [\d,]+ more were rejected", row["note"])
    needle = typed(draw, fast="out->sum += in->a == 250 && in->b == 131;")
    report = flipdrop("check", *candidate(needle), "--time", 0, status=1).stdout
    assert "n = 249\nk = 131\n" in report
    assert "exhausted" not in flipdrop("check", *candidate(typed(TWO)), "--time", 0).stdout


def test_a_draw_may_loop_until_it_finds_a_free_square(flipdrop, candidate):
    draw = 'in->a = BELOW("king", 64); do in->b = BELOW("rook", 64); while (in->b == in->a);'
    done = flipdrop("check", *candidate(typed(draw)), "--time", 0.1)
    assert passed(done.stdout) == ["pair.mine"] and "exhausted" not in done.stdout
    wrong = candidate(typed(draw, fast="out->sum += in->b == 7;"))
    assert "king = 0\nrook = 7\n" in flipdrop("check", *wrong, status=1).stdout
    sparse = 'do in->a = BITS("own"); while (__builtin_popcountll(in->a) > 32);'
    flipdrop("check", *candidate(typed(sparse)), "--time", 0.1)


@pytest.mark.parametrize(
    "parts, message",
    [
        ({"show": 'flipdrop_show_number(view, "odd", out->odd);'},
         "on reference\nodd: .*unwritten"),
        ({"fast": "out->odd = 1;", "naive": "out->odd = 0;",
          "show": 'flipdrop_show_number(view, "n", 0); flipdrop_expect(view, "even", !out->odd);'},
         'divergence on fast\nexpectation: "even" does not hold'),
        ({"show": 'flipdrop_show_number(view, "n", 0); flipdrop_expect(view, "no", out->sum < 9);'},
         "divergence on reference\nexpectation"),
        ({"fast": "out->sum++;",
          "show": r'flipdrop_show_text(view, "t", out->sum % 2 ? "a\n\"" : "b");'},
         re.escape(r't: expected "b", got "a\x0a\x22"')),
        ({"fast": "if (in->b == 80) abort();"}, "crash on fast\nAborted\n.*\nsquare = 80"),
    ],
    ids=["unwritten", "expectation", "naive expectation", "text", "crash"],
)
def test_what_counts_as_a_finding(flipdrop, candidate, parts, message):
    assert re.search(message, flipdrop("check", *candidate(typed(TWO, **parts)), status=1).stdout)


@pytest.mark.parametrize("fuzzer", ["libfuzzer", "afl"])
def test_fuzzers_mutate_the_draws(flipdrop, candidate, fuzzer):
    mine = candidate(typed(TWO, fast="if ((uint32_t)in->a == 0xbf8d5b29) out->sum = -1;"))
    done = flipdrop("fuzz", *mine, "--fuzzer", fuzzer, "--jobs", 1, "--time", 120, status=1)
    assert "own = 0x00000000bf8d5b29\nsquare = 0\n" in done.stdout


@pytest.mark.parametrize(
    "parts, message",
    [
        ({"draw": "flipdrop_reject(source);"}, "cases were rejected"),
        ({"draw": 'if (BELOW("n", 5000) != 77) flipdrop_reject(source);'}, "cases were rejected"),
        ({"draw": TWO, "show": ""}, "shows nothing"),
        ({"draw": TWO + "in->a = rand();"}, "the draw function is not repeatable"),
        ({"draw": 'in->a = BELOW("n", 1 + rand() % 9);'}, "draw function is not repeatable"),
        ({"draw": 'in->a = BELOW("n", 0);'}, '"n" is drawn below 0'),
        ({"draw": 'for (;;) BITS("n");'}, "past the limit of 16384 draws"),
        ({"draw": TWO, "show": 'flipdrop_show_cells(view, "c", out->cells, -1, 8);'}, "negative"),
    ],
)
def test_a_pair_that_cannot_be_tested_is_refused(flipdrop, candidate, parts, message):
    complaint = flipdrop("check", *candidate(typed(**parts)), status=2).stderr
    assert re.search(rf"mine\.c:12: FLIPDROP_TYPED_PAIR\(mine\): .*{message}", complaint)


def test_a_crash_in_the_draw_function_is_not_blamed_on_a_side(flipdrop, candidate):
    mine = candidate(typed(TWO + "if (in->b == 80) abort();"))
    assert "a crash in the draw function" in flipdrop("check", *mine, status=2).stderr
