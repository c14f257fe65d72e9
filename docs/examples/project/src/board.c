#include "board.h"

#include "fill.h"

uint64_t board_moves(board position)
{
    uint64_t ends = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        ends |= shift(runs(position.mine, position.theirs, direction), direction, 1);
    return ends & ~(position.mine | position.theirs);
}

uint64_t board_flips(board position, int square)
{
    uint64_t flips = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        uint64_t run = runs(UINT64_C(1) << square, position.theirs, direction);
        flips |= shift(run, direction, 1) & position.mine ? run : 0;
    }
    return flips;
}
