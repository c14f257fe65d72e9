#include "bitboards.h"

INLINE vec upside_down(vec squares)
{
    return vec_swap_bytes(squares) >> 8 * (8 - SIZE);
}

INLINE vec swap_squares(vec squares, uint64_t lower_ones, int distance)
{
    vec difference = (squares ^ squares >> distance) & lower_ones;
    return squares ^ difference ^ difference << distance;
}

/* Swaps blocks of 4x4, 2x2 and single squares across the diagonal through a1. */
INLINE vec rows_as_columns(vec squares)
{
    squares = swap_squares(squares, 0x00000000f0f0f0f0, 4 * 7);
    squares = swap_squares(squares, 0x0000cccc0000cccc, 2 * 7);
    return swap_squares(squares, 0x00aa00aa00aa00aa, 7);
}

/* The two reflections, taken in turn, pass through all eight forms. */
INLINE void normalize_vector(uint64_t *movers, uint64_t *opponents, size_t width)
{
    vec mover = vec_load(movers, width), opponent = vec_load(opponents, width);
    vec least_mover = mover, least_opponent = opponent;
    UNROLL
    for (int form = 1; form < 8; form++) {
        mover = form % 2 ? upside_down(mover) : rows_as_columns(mover);
        opponent = form % 2 ? upside_down(opponent) : rows_as_columns(opponent);
        vec is_less = VEC_MASK(mover < least_mover) |
                      (VEC_MASK(mover == least_mover) & VEC_MASK(opponent < least_opponent));
        least_mover = vec_select(is_less, mover, least_mover);
        least_opponent = vec_select(is_less, opponent, least_opponent);
    }
    vec_store(movers, least_mover, width);
    vec_store(opponents, least_opponent, width);
}

void KERNEL(normalize)(nodes positions)
{
    FOR_EACH_VECTOR(positions.count,
                    normalize_vector(positions.mover + at, positions.opponent + at, width));
}
