/* Lines of discs on a bitboard, where bit 8 * row + column is a square. */
#ifndef FILL_H
#define FILL_H

#include <stdint.h>

enum { DIRECTIONS = 8 };

/* Moves every disc by `squares` in a direction. Discs may wrap round to another row. */
static inline uint64_t shift(uint64_t discs, int direction, int squares)
{
    static const int steps[4] = {1, 7, 8, 9};
    int bits = steps[direction % 4] * squares;
    return direction < 4 ? discs << bits : discs >> bits;
}

/* The unbroken runs of the opponent's discs that start next to `from`. */
static inline uint64_t runs(uint64_t from, uint64_t opponent, int direction)
{
    /* Only a vertical run can hold a disc of the outer columns, so no other wraps round. */
    uint64_t path = direction % 4 == 2 ? opponent : opponent & 0x7e7e7e7e7e7e7e7e;
    uint64_t found = shift(from, direction, 1) & path;
#ifdef DOUBLING_FILL
    uint64_t pairs = path & shift(path, direction, 1);
    found |= shift(found, direction, 1) & path;
    found |= shift(found, direction, 2) & pairs;
    found |= shift(found, direction, 2) & pairs;
#else
    for (int length = 2; length <= 6; length++)
        found |= shift(found, direction, 1) & path;
#endif
    return found;
}

#endif
