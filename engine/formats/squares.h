/* What readers and writers need to know about squares. */
#ifndef FORMATS_SQUARES_H
#define FORMATS_SQUARES_H

#include "othello/geometry.h"

/* Moves a square `steps` rows and columns along, wrapping round. This converts
 * between the two ways of writing 6x6 games, a1 to f6 and b2 to g7. */
static inline int shift_square(int square, int steps)
{
    return ((square + 8 * steps) & 070) | ((square + steps) & 7);
}

/* Whether `move` is one of the four that can open a game. */
static inline bool is_opening(int size, int move)
{
    const uint64_t d3_c4_f5_e6 = 0x0000102004080000;
    return move < FLIPDROP_PASS && (size == 8 ? d3_c4_f5_e6 : d3_c4_f5_e6 >> 9) >> move & 1;
}

static inline bool has_standard_discs(int size, const flipdrop_game *game)
{
    return game->black == start_discs(size, FLIPDROP_BLACK) &&
           game->white == start_discs(size, FLIPDROP_WHITE);
}

/* Move `index` without the mark of its side. */
static inline int plain_move(const flipdrop_game *game, int index)
{
    return game->moves[index] & ~(game->names_sides ? FLIPDROP_BY_WHITE : 0);
}

#endif
