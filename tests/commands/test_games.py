"""FLIPDROP_GAME: two whole engines in step, in `check`, `fuzz` and `perft`."""

import json
import re
from pathlib import Path

import pytest

from candidates import TESTS, passed

EXAMPLE = TESTS.parent / "docs/examples/connect4.c"
COUNTS = EXAMPLE.with_suffix(".epd")
MOVES = "static int bits_moves(bits *b, uint32_t *moves)\n{"
PLAY = "static void bits_play(bits *b, uint32_t move)\n{"
UNDO = "static void bits_undo(bits *b, uint32_t move)\n{"
NAME = "static void bits_name(const bits *b, uint32_t move, char *text)\n{"
START = "static bool bits_start(bits *b, const char *position)\n{\n    *b = (bits){0};"
FULL_G = "(b->discs[0] | b->discs[1]) >> 47 & 1"  # the top of the last column


def planted(*changes):
    """Each change is a text, and what to put after it."""
    source = "#include <stdlib.h>\n" + EXAMPLE.read_text().partition("/* The cells where")[0]
    for place, addition in zip(changes[::2], changes[1::2]):
        assert source.count(place) == 1, place
        source = source.replace(place, place + addition)
    return source


def moves_of(report):
    return re.search(r"(?m)^moves:(.*)", report)[1].split()


def test_the_example_passes_and_confirms_its_counts(flipdrop, folder):
    options = "--candidate", EXAMPLE, "--positions", COUNTS
    done = flipdrop("check", *options, "--time", 0.5, "--json", "check.json")
    assert passed(done.stdout) == ["game.connect4", "pair.threats"]
    game, pair = json.loads(Path("check.json").read_text())["targets"]
    assert game["cases"] > 20_000 and pair["cases"] > 1000
    assert re.match(r"perft to depth (\d), which confirms \1 of 8 stated counts", game["note"])
    assert flipdrop("perft", 7, *options).stdout == "823536\n"
    assert flipdrop("perft", 0, "connect4", *options).stdout == "1\n"
    divided = flipdrop("perft", 2, *options, "--moves", "a a\ta  a a", "--divide").stdout
    assert divided == "a: 6\n" + "".join(f"{name}: 7\n" for name in "bcdefg") + "48\n"


@pytest.mark.parametrize(
    "changes, message, plies",
    [
        ((MOVES, f"if ({FULL_G}) return 0;"), "missing move: a b c d e f", 6),
        (("int count = 0;\n    if (has_four(b->discs[~b->plies & 1]))", " if (b->plies < 9)"),
         "extra move: ", 9),
        (("if (has_four(b->discs[~b->plies & 1]))\n        return 0;",
          f"if ({FULL_G}) moves[count++] = 0;"), "doubled move: a", 6),
        ((PLAY, "move -= move == 47;"), r"discs: differs at g6|move: g", 6),
        ((PLAY, "b->discs[0] ^= (uint64_t)(move == 47) << 63;"),
         'expectation: "no disc is off the board" does not hold', 6),
        ((UNDO, "if (move == 47) { b->plies--; return; }"), "once the last move is undone", 6),
        ((MOVES, f"if ({FULL_G}) abort();"), "crash on bits\nAborted in bits_moves", 6),
        ((MOVES, f"if ({FULL_G}) moves[FLIPDROP_MAX_MOVES + 500] = 0;"), "bits_moves went past", 6),
        ((NAME, f"if ({FULL_G}) text[16] = 0;"), "bits_name went past", 6),
        ((PLAY, "for (volatile int stuck = move == 47; stuck;);"), "hang on bits\n.*bits_play", 6),
    ],
    ids="missing extra doubled shown expectation undo crash list name hang".split(),
)
def test_a_fault_is_a_short_line_that_perft_repeats(
    flipdrop, candidate, reproduce, changes, message, plies
):
    options = *candidate(planted(*changes)), "--time-limit", 0.3
    report = flipdrop("check", *options, status=1).stdout
    assert re.search(message, report) and "\nstart: startpos\n" in report
    assert len(moves_of(report)) == plies
    assert f"--moves '{' '.join(moves_of(report))}'\n" in report
    assert re.search(message, reproduce(report))


def test_perft_descends_to_the_first_position_that_differs(flipdrop, candidate):
    mine = candidate(planted(MOVES, f"if ({FULL_G}) return 0;"))
    assert flipdrop("perft", 6, *mine).stdout == "117649\n"
    assert moves_of(flipdrop("perft", 9, *mine, status=1).stdout) == ["g"] * 6
    report = flipdrop("perft", 4, *mine, "--moves", "a b g g g g", status=1).stdout
    assert moves_of(report) == list("abgggggg")


def test_a_deep_fault_is_shrunk_saved_and_kept(flipdrop, candidate):
    mine = candidate(planted(MOVES, "if (b->plies == 30 && b->discs[0] & 1) return 0;"))
    report = flipdrop("check", *mine, "--save", "found", status=1).stdout
    assert len(moves_of(report)) == 30
    [finding] = Path("found").iterdir()
    flipdrop("check", *mine, "--input", (finding / "case.txt").rename("moved.txt"), status=1)
    flipdrop("corpus", "add", finding, "--corpus", "kept")
    [kept] = Path("kept/game.connect4").iterdir()
    assert moves_of(flipdrop("check", *mine, "--input", kept, status=1).stdout) == moves_of(report)
    flipdrop("check", *candidate(planted(), "mended.c"), "--corpus", "kept", "--time", 0)


def test_an_undo_that_leaves_hidden_state_is_found_and_explained(flipdrop, candidate, reproduce):
    source = planted(
        "uint64_t discs[2];", "int scar;",
        UNDO, "b->scar |= move == 42 && b->plies == 1;",
        MOVES, "if (b->scar && b->plies == 3) return 0;",
    )
    report = flipdrop("check", *candidate(source), status=1).stdout
    assert "These moves alone do not fail" in report and len(moves_of(report)) == 3
    assert "missing move" in reproduce(report)


def test_a_fault_that_takes_the_whole_count_is_repeated_by_perft(flipdrop, candidate, reproduce):
    source = planted(
        "uint64_t discs[2];", "int scar;",
        UNDO, "b->scar |= b->plies == 3 && b->discs[0] == 5;",
        MOVES, "if (b->scar && b->discs[0] == 1 << 14) return 0;",
    )
    report = flipdrop("check", *candidate(source), status=1).stdout
    assert "does not fail alone" in report and "missing move" in reproduce(report)


def test_moves_may_be_indexes_into_a_list_that_undo_reorders(flipdrop, candidate):
    source = planted("uint64_t discs[2];", "int turn; uint32_t listed[43][7];").replace(
        "FLIPDROP_GAME_WITH_UNDO(connect4, grid, bits);", """typedef bits listing;
        #define listing_start bits_start
        #define listing_show bits_show
        static int listing_moves(listing *b, uint32_t *moves) {
            int n = bits_moves(b, moves);
            for (int i = 0; i < n; i++) b->listed[b->plies][(i + b->turn) % n] = moves[i];
            for (int i = 0; i < n; i++) moves[i] = i;
            return n;
        }
        static void listing_play(listing *b, uint32_t i) { bits_play(b, b->listed[b->plies][i]); }
        static void listing_undo(listing *b, uint32_t i) {
            bits_undo(b, b->listed[b->plies - 1][i]), b->turn++;
        }
        static void listing_name(const listing *b, uint32_t i, char *text) {
            bits_name(b, b->listed[b->plies][i], text);
        }
        FLIPDROP_GAME_WITH_UNDO(connect4, grid, listing);""")
    assert flipdrop("perft", 4, *candidate(source)).stdout == "2401\n"


def test_undo_is_tested_more_than_one_ply_deep(flipdrop, candidate, reproduce):
    source = planted("uint64_t discs[2];", "uint32_t last;", PLAY, "b->last = move;",
                     UNDO, "move = b->last;")
    assert "undone" in reproduce(flipdrop("check", *candidate(source), status=1).stdout)


@pytest.mark.parametrize("fuzzer", ["libfuzzer", "afl"])
def test_fuzzers_choose_moves(flipdrop, candidate, reproduce, fuzzer):
    source = planted(PLAY, "int heights[47] = {0}; b->plies += heights[move];")
    options = "--fuzzer", fuzzer, "--jobs", 1, "--time", 120
    report = flipdrop("fuzz", *candidate(source), *options, status=1).stdout
    assert "crash on bits" in report and moves_of(report) == ["g"] * 6
    assert "out of bounds" in reproduce(report)


CLASSES = r"""#include <flipdrop/game.h>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
// Nim on one heap, whose size is the position. Each side numbers and orders moves its own way.
struct Slow { std::vector<int> heap; char large[900000]; };
struct Quick { std::unique_ptr<int> left = std::make_unique<int>(); };
int size(std::string text) { return text == "startpos" ? 6 : std::atoi(text.c_str()); }
bool Slow_start(Slow *s, const char *text) { s->heap.assign(size(text), 1); return size(text); }
int Slow_moves(Slow *s, uint32_t *moves) {
    int n = 0;
    for (; n < 3 && n < (int)s->heap.size(); n++) moves[n] = n + 1;
    return n;
}
void Slow_play(Slow *s, uint32_t move) { s->heap.resize(s->heap.size() - move); }
void Slow_name(const Slow *, uint32_t move, char *text) { std::sprintf(text, "take'%u", move); }
void Slow_show(flipdrop_view *v, const Slow *s) { flipdrop_show_number(v, "n", s->heap.size()); }
bool Quick_start(Quick *q, const char *text) { return (*q->left = size(text)) && size(text) != 13; }
int Quick_moves(Quick *q, uint32_t *moves) {
    int n = 0;
    for (int take = 3; take > 0; take--) if (take <= *q->left) moves[n++] = 100 * take;
    return n;
}
void Quick_play(Quick *q, uint32_t move) { *q->left -= move / 100; }
void Quick_undo(Quick *q, uint32_t move) { *q->left += move / 100; }
void Quick_name(const Quick *, uint32_t move, char *to) { std::sprintf(to, "take'%u", move / 100); }
void Quick_show(flipdrop_view *v, const Quick *q) { flipdrop_show_number(v, "n", *q->left); }
FLIPDROP_GAME_WITH_UNDO(nim, Slow, Quick);
"""


@pytest.fixture
def nim(flipdrop, candidate):
    """Checks the game with a positions file."""
    mine = candidate(CLASSES, "nim.cpp")

    def run(text, status=0):
        Path("nim.epd").write_bytes(text.encode())
        done = flipdrop("check", *mine, "--positions", "nim.epd", "--time", 0, status=status)
        return done.stdout + done.stderr

    return run


def test_positions_files_as_the_suites_write_them(nim, reproduce):
    lines = [
        "\ufeff# a comment", "startpos ;D1 3 ;D2 9 ;D9 0", "", "4; D1 3; D2 6;", "4 D1 3 D2 6",
        "4;3;6", '4 ;id "four" ;perft 2 = 6', "id four", "epd 4", "perft 1 3", "perft 2 6",
        "4/4 w,3,6", "// no counts", "5", "4\t;d1 3 # remark",
    ]
    assert "every possible game, which confirms 15 of 15" in nim("\r\n".join(lines))
    report = nim("4 ;D1 3\n5 ;D2 7\n", status=1)
    assert "nim.epd:2 states 7, but both sides count 8" in report
    assert "states 7" in reproduce(report)
    assert "Quick_start refuses this position, and Slow_start takes it" in nim("13", status=1)
    assert "nim.epd:2: both Slow_start and Quick_start refuse" in nim("4\nnone ;D1 1", status=2)
    assert "nim.epd:1: 'D1 three' is not a count" in nim("4 ;D1 three", status=2)
    assert "nim.epd holds no position" in nim("# nothing\n", status=2)


def test_a_game_that_never_ends_is_cut_off(flipdrop, candidate):
    mine = *candidate(CLASSES, "nim.cpp"), "--position", 5000, "--moves"
    assert flipdrop("perft", 1, *mine, "take'1 " * 999).stdout == "3\n"
    assert "1000 plies" in flipdrop("perft", 2, *mine, "take'1 " * 999, status=2).stderr


def test_a_projects_positions(flipdrop, candidate, folder):
    candidate(planted())
    (folder / "starts.epd").write_text("startpos ;D2 48\n")
    project = '[candidate]\nsources = ["mine.c"]\n[positions]\n%s = "starts.epd"\n'
    (folder / "flipdrop.toml").write_text(project % "connect4")
    assert "states 48" in flipdrop("check", status=1, cwd=folder).stdout
    (folder / "flipdrop.toml").write_text(project % "conect4")
    assert "a file for game.conect4, but" in flipdrop("check", status=2, cwd=folder).stderr


@pytest.mark.parametrize(
    "changes, arguments, message",
    [
        ((), ["perft", 1, "--moves", "a z"], "move 2, 'z', is not a legal move; there are a b c"),
        ((), ["perft", 1, "--moves", "a b a b a b a b"], "move 8, 'b', .* the game is over"),
        ((), ["perft", 1, "--position", "x"], "both grid_start and bits_start refuse the position"),
        ((), ["perft", 1, "chess"], "no FLIPDROP_GAME that matches 'game.chess'"),
        ((), ["perft", "deep"], "the depth takes a whole number"),
        ((), ["check", "--positions", "absent.epd"], "absent.epd: No such file"),
        ((START, "b->discs[0] = rand();"), ["check"], r"mine\.c:\d+: .*bits_start is not repeat"),
        ((START, "b->discs[0] = rand();"), ["fuzz"], "bits_start is not repeatable"),
        (("*g = (grid){0};", "g->won = true;", MOVES, "return 0;"), ["check"], "lists no move"),
        (("uint64_t discs[2];", "char large[1 << 20];"), ["check"], "bits is larger than 1 MiB"),
    ],
)
def test_bad_use_is_explained(flipdrop, candidate, changes, arguments, message):
    assert re.search(message, flipdrop(*arguments, *candidate(planted(*changes)), status=2).stderr)
