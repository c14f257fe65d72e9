#include "fuzz/othello/hooks.h"

static void add_move(gatherer *out, sides position, int square)
{
    size_t index = next_case(out);
    if (has_games(&out->cases)) {
        GAMES(&out->cases)
        [index] = (flipdrop_game){position.mover, position.opponent, .moves = {(uint8_t)square},
                                  .length = 1};
    } else {
        set_position(&out->cases, index, position);
        SQUARES(&out->cases)[index] = (uint8_t)square;
    }
}

static void add_filling(gatherer *out, sides position, uint64_t line)
{
    if (!SQUARES(&out->cases) && !has_games(&out->cases)) {
        set_position(&out->cases, next_case(out), position);
        return;
    }
    for (uint64_t rest = line & ~(position.mover | position.opponent); rest; rest &= rest - 1)
        add_move(out, position, __builtin_ctzll(rest));
}

/* (set - whole) & whole steps through the subsets of `whole`, and back to none. */
static void fill_line(gatherer *out, uint64_t line)
{
    uint64_t mover = 0, opponent = 0;
    do {
        uint64_t rest = line & ~mover;
        do
            add_filling(out, (sides){mover, opponent}, line);
        while ((opponent = (opponent - rest) & rest));
    } while ((mover = (mover - line) & line));
}

void exhaust_lines(gatherer *out)
{
    if (out->cases.operation->input == &trees_kind)
        out->cases.options[DEPTH] = 2;
    uint64_t lines[MAX_LINES];
    for (int i = 0, count = list_lines(size_of(&out->cases), lines); i < count; i++)
        fill_line(out, lines[i]);
}
