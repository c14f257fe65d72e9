/* The rules on bitboards, one position in each word of a vector. A step of 1 is
 * along a row, 8 along a column, and 7 and 9 along the diagonals. */
#ifndef OTHELLO_BITBOARDS_H
#define OTHELLO_BITBOARDS_H

#include "kernel.h"

INLINE vec shifted(vec squares, int step)
{
    return step > 0 ? squares << step : squares >> -step;
}

/* The runs of `through` that start next to `from`. A run has at most SIZE - 2
 * discs: two are found singly, and the rest in pairs. */
INLINE vec runs_from(vec from, vec through, int step)
{
    vec pairs = through & (through << (step > 0 ? step : -step));
    if (step < 0)
        pairs >>= -step; /* so that opposite directions share the line above */

    vec run = through & shifted(from, step);
    run |= through & shifted(run, step);
    UNROLL
    for (int found = 2; found < SIZE - 2; found += 2)
        run |= pairs & shifted(run, 2 * step);
    return run;
}

INLINE vec past_runs(vec from, vec through, int step)
{
    return shifted(runs_from(from, through, step), step);
}

INLINE vec legal_moves(vec mover, vec opponent)
{
    vec inner = opponent & inner_columns(SIZE);
    /* Adding a run's first disc to the run carries into the square past its end. */
    vec reach = (inner + (inner & mover << 1)) | past_runs(mover, inner, -1);
    reach |= past_runs(mover, opponent, 8) | past_runs(mover, opponent, -8);
    reach |= past_runs(mover, inner, 7) | past_runs(mover, inner, -7);
    reach |= past_runs(mover, inner, 9) | past_runs(mover, inner, -9);
    return reach & ~(mover | opponent) & board_squares(SIZE);
}

/* The flips from `square` towards higher bits. Subtracting 1 borrows along the ray
 * as far as the first square that cannot flip, which must be the mover's. */
INLINE vec flips_upwards(vec mover, vec flippable, vec square, int step)
{
    uint64_t ray_from_a1 = 0;
    UNROLL
    for (int i = 1; i < SIZE; i++)
        ray_from_a1 |= UINT64_C(1) << i * step;

    vec ray = vec_splat(ray_from_a1) << square;
    vec stops = ray & ~flippable;
    vec borrowed = stops - 1;
    vec closing_disc = mover & stops & ~borrowed;
    return borrowed & ray & flippable & ~VEC_MASK(closing_disc == 0);
}

INLINE vec flips_in_higher_rows(vec mover, vec opponent, vec inner, vec square)
{
    return flips_upwards(mover, inner, square, 7) | flips_upwards(mover, opponent, square, 8) |
           flips_upwards(mover, inner, square, 9);
}

/* `square` is below 64, and is taken to be empty. */
INLINE vec flips_at(vec mover, vec opponent, vec square)
{
    vec inner = opponent & inner_columns(SIZE);
    vec leftwards = runs_from(vec_splat(1) << square, inner, -1);
    leftwards &= ~VEC_MASK((leftwards >> 1 & mover) == 0);

    /* A borrow runs only one way, so the board is turned over for the lower rows. */
    vec turned = vec_swap_bytes(opponent);
    vec lower = flips_in_higher_rows(vec_swap_bytes(mover), turned, turned & inner_columns(SIZE),
                                     square ^ 56);
    return leftwards | flips_upwards(mover, inner, square, 1) | vec_swap_bytes(lower) |
           flips_in_higher_rows(mover, opponent, inner, square);
}

/* The disc that `move` places: none for a pass or a number past the last square. */
INLINE vec disc_of(vec move)
{
    return (vec_splat(1) & VEC_MASK(move >> 6 == 0)) << (move & 63);
}

/* The flips of any move at all: none unless it names an empty square of the board. */
INLINE vec flips_of(vec mover, vec opponent, vec move)
{
    vec on_empty_square = disc_of(move) & ~(mover | opponent) & board_squares(SIZE);
    return flips_at(mover, opponent, move & 63) & ~VEC_MASK(on_empty_square == 0);
}

INLINE uint64_t one_legal_moves(uint64_t mover, uint64_t opponent)
{
    vec legal = legal_moves(vec_splat(mover), vec_splat(opponent));
    return VEC_WORD(legal, 0);
}

INLINE uint64_t one_flips_of(uint64_t mover, uint64_t opponent, unsigned move)
{
    vec flips = flips_of(vec_splat(mover), vec_splat(opponent), vec_splat(move));
    return VEC_WORD(flips, 0);
}

/* Runs `statement` for each vector's worth of `total` items, with `at` its start
 * and `width` its length: a constant, except for the tail. */
#define FOR_EACH_VECTOR(total, statement)                    \
    do {                                                     \
        size_t at = 0;                                       \
        for (; at + VEC_WORDS <= (total); at += VEC_WORDS) { \
            const size_t width = VEC_WORDS;                  \
            statement;                                       \
        }                                                    \
        if (at < (total)) {                                  \
            const size_t width = (total)-at;                 \
            statement;                                       \
        }                                                    \
    } while (0)

#endif
