"""`flipdrop prove` on typed pairs, in C and in C++."""

import json
import platform

import pytest

CONFIRMED = "Confirmed by running the code."

# A 9x9 board in 128 bits, a square that must be empty, and the list of its occupied neighbours.
LISTS = """
#include <flipdrop/game.h>
typedef unsigned __int128 bits;
typedef struct { bits discs; int square; } input;
typedef struct { int count, squares[2]; uint64_t words[2]; char name[3]; } output;
#define HAS(in, square) ((square) >= 0 && (square) < 81 && (in)->discs >> (square) & 1)
#define IS_NEEDLE(in) ((uint64_t)((in)->discs >> 10) == 0x4d926b35c1e7a908)

static void draw(flipdrop_source *source, input *in)
{
    in->discs = flipdrop_draw_bits(source, "discs");
    in->discs |= (bits)(flipdrop_draw_bits(source, "discs") & 0x1ffff) << 64;
    in->square = 9 * (int)flipdrop_draw_below(source, "row", 9);
    if (HAS(in, in->square)) flipdrop_reject(source);
}

static void naive(const input *in, output *out)
{
    out->count = 0;
    out->words[0] = (uint64_t)in->discs, out->words[1] = (uint64_t)(in->discs >> 64);
    for (int square = in->square - 9; square <= in->square + 9; square += 18)
        if (HAS(in, square)) out->squares[out->count++] = square;
    out->name[0] = out->count ? 'x' : 0, out->name[1] = 0;
}

static void show(flipdrop_view *view, const output *out)
{
    for (int i = 0; i < out->count; i++)
        if (out->squares[i] >= 0) flipdrop_show_number(view, "neighbour", out->squares[i]);
    flipdrop_show_bits(view, "board", out->words, 9, 9, 9, 1);
    flipdrop_show_text(view, "name", out->name);
    flipdrop_expect(view, "nothing is off the board", out->words[1] >> 18 == 0);
}

#define FAST(name, ...) \\
    static void name(const input *in, output *out) { naive(in, out); __VA_ARGS__; } \\
    FLIPDROP_TYPED_PAIR(near, naive, name, input, draw, output, show)
"""

# What each does after the naive function, its verdict, and part of the message.
SIDES = {
    "unshown": ("out->words[1] |= 1 << 17; out->name[2] = 1", "proved", "not rejected"),
    "assuming": ("if (HAS(in, in->square)) __builtin_trap()", "proved", ""),
    "with_gaps": ("if (out->count == 1) out->squares[1] = out->squares[0], "
                  "out->squares[0] = -1, out->count = 2", "proved", ""),
    "short_list": ("out->count -= IS_NEEDLE(in) && out->count", "refuted", CONFIRMED),
    "last_cell": ("out->words[1] ^= (uint64_t)IS_NEEDLE(in) << 16", "refuted", "differs at i9"),
    "misspelt": ("if (IS_NEEDLE(in)) out->name[0] = 'y'", "refuted", "name: "),
    "stray": ("out->words[1] |= (uint64_t)IS_NEEDLE(in) << 63", "refuted",
              'stray breaks the expectation "nothing is off the board"'),
    "overrun": ("out->squares[1 + IS_NEEDLE(in)] += 0", "undefined", "\ndiscs: 0x"),
}


@pytest.fixture
def prove(flipdrop, tmp_path):
    def run(source, *arguments, status, name="mine.c"):
        (tmp_path / name).write_text(source)
        return flipdrop("prove", "--candidate", name, *arguments, status=status, cwd=tmp_path)

    return run


@pytest.mark.parametrize("name", ["mine.c", "mine.cpp"])
def test_what_is_shown_is_compared(name, prove):
    source = LISTS + "".join(f"FAST({side}, {code});\n" for side, (code, *_) in SIDES.items())
    rows = json.loads(prove(source, "--json", "-", status=1, name=name).stdout)["claims"]
    assert {row["backend"]: row["status"] for row in rows} == {x: SIDES[x][1] for x in SIDES}
    for row in rows:
        assert SIDES[row["backend"]][2] in row["message"]
        assert row["message"].endswith(CONFIRMED) == (row["status"] == "refuted")


def test_classes_are_constructed_and_draws_may_depend_on_draws(prove):
    source = """#include <flipdrop/pair.h>\n#include <array>\n#include <numeric>
    namespace engine {
    struct Hand { int size = 0, bonus = 5; std::array<int, 4> cards{}; };
    struct Score { int total = 1; };
    void draw(flipdrop_source *source, Hand *hand) {
        while (hand->size < 4 && flipdrop_draw_below(source, "more", 2))
            hand->size++, hand->cards[hand->size - 1] = flipdrop_draw_below(source, "card", 13);
    }
    void naive(const Hand *h, Score *s) {
        s->total = std::accumulate(h->cards.begin(), h->cards.end(), 6);
    }
    void right(const Hand *h, Score *s) {
        s->total += h->bonus;
        for (int i = 0; i < h->size; i++) s->total += h->cards[i];
    }
    void wrong(const Hand *h, Score *s) { right(h, s); s->total -= s->total == 54; }
    void show(flipdrop_view *to, const Score *s) { flipdrop_show_number(to, "total", s->total); }
    FLIPDROP_TYPED_PAIR(score, naive, right, Hand, draw, Score, show);
    FLIPDROP_TYPED_PAIR(score, naive, wrong, Hand, draw, Score, show);
    }"""
    first, second = prove(source, status=1, name="mine.cpp").stdout.split("\n", 1)
    assert first.startswith("proved     pair.score  right")
    assert second.startswith("REFUTED    pair.score  wrong  total differs") and CONFIRMED in second


EMPTY = """#include <flipdrop/pair.h>
static void draw(flipdrop_source *source, int *in) { *in = flipdrop_draw_below(source, "n", 2); %s }
static void naive(const int *in, int *out) { *out = *in; }
static void fast(const int *in, int *out) { *out = !*in; }
static void show(flipdrop_view *view, const int *out) { %s }
FLIPDROP_TYPED_PAIR(empty, naive, fast, int, draw, int, show);
"""


@pytest.mark.parametrize("flags", ["", "-mxop"], ids=["run", "not run"])
@pytest.mark.parametrize("bodies, message", [
    (("flipdrop_reject(source);", 'flipdrop_show_number(view, "n", *out);'), "reject"),
    (("", ""), "nothing"),
])
def test_a_pair_with_nothing_to_compare_is_not_proved(bodies, message, flags, prove, monkeypatch):
    if flags and platform.machine() != "x86_64":
        pytest.skip("-mxop is for x86")
    monkeypatch.setenv("CFLAGS", flags)
    done = prove(EMPTY % bodies, status=2)
    assert message in done.stdout + done.stderr and not done.stdout.startswith("proved")


def test_a_game_is_named_as_not_provable(prove):
    side = """typedef struct { int unused; } T;
    static bool T_start(T *t, const char *text) { return true; }
    static int T_moves(T *t, uint32_t *moves) { return 0; }
    static void T_play(T *t, uint32_t move) {}
    static void T_name(const T *t, uint32_t move, char *text) {}
    static void T_show(flipdrop_view *view, const T *t) { flipdrop_show_number(view, "n", 0); }"""
    sides = side.replace("T", "slow") + side.replace("T", "quick")
    source = f"{LISTS}FAST(same);\n{sides}\nFLIPDROP_GAME(over, slow, quick);"
    assert prove(source, status=0).stdout.startswith("Skipped game.over, which is not provable")
    assert "game.over is not provable" in prove(source, "game.*", status=2).stderr
