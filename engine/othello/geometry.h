/* Masks derived from the board's size. */
#ifndef OTHELLO_GEOMETRY_H
#define OTHELLO_GEOMETRY_H

#include <flipdrop.h>
#include <stdbool.h>

#define COLUMN_A UINT64_C(0x0101010101010101)

static inline uint64_t board_squares(int size)
{
    return (COLUMN_A >> 8 * (8 - size)) * ((1u << size) - 1);
}

/* All but the first and last column. A run of these cannot wrap round an edge. */
static inline uint64_t inner_columns(int size)
{
    return COLUMN_A * ((1u << (size - 1)) - 2);
}

static inline uint64_t start_discs(int size, int side)
{
    int top_left_of_centre = 9 * (size / 2 - 1);
    return (side == FLIPDROP_BLACK ? UINT64_C(0x0102) : UINT64_C(0x0201)) << top_left_of_centre;
}

static inline bool is_position(int size, uint64_t one_side, uint64_t other_side)
{
    return !((one_side & other_side) | ((one_side | other_side) & ~board_squares(size)));
}

#endif
