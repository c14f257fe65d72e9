/* The rules on bitboards, one position in each word of a vector. A step of 1 is
 * along a row, 8 along a column, and 7 and 9 along the diagonals. */
#ifndef OTHELLO_BITBOARDS_H
#define OTHELLO_BITBOARDS_H

#include "kernel.h"
#include "simd/plane.h"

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
    run = or_and(run, through, shifted(run, step));
    UNROLL
    for (int found = 2; found < SIZE - 2; found += 2)
        run = or_and(run, pairs, shifted(run, 2 * step));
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

/* The disc that `move` places: none for a pass or a number past the last square. */
INLINE vec disc_of(vec move)
{
    return vec_shift_left(vec_splat(1), move);
}

INLINE uint64_t ray_from_a1(int step)
{
    uint64_t ray = 0;
    UNROLL
    for (int i = 1; i < SIZE; i++)
        ray |= UINT64_C(1) << i * step;
    return ray;
}

/* The run that `move` encloses towards higher bits, and the disc that closes it.
 * Subtracting 1 borrows along the ray as far as the first square that cannot flip,
 * which must be the mover's. */
INLINE vec enclosed_upwards(vec mover, vec flippable, vec move, int step)
{
    vec ray = vec_shift_left(vec_splat(ray_from_a1(step)), move);
    vec stops = ray & ~flippable;
    vec to_first_stop = (stops ^ (stops - 1)) & ray;
    return vec_if_overlap(to_first_stop, mover, to_first_stop);
}

INLINE vec enclosed_in_higher_rows(vec mover, vec opponent, vec inner, vec move)
{
    return enclosed_upwards(mover, inner, move, 7) | enclosed_upwards(mover, opponent, move, 8) |
           enclosed_upwards(mover, inner, move, 9);
}

/* `move` is taken to be an empty square, or a number from 64 up, which flips nothing. */
INLINE vec flips_at(vec mover, vec opponent, vec move)
{
    vec inner = opponent & inner_columns(SIZE);
    vec leftwards = runs_from(disc_of(move), inner, -1);
    vec enclosed = vec_if_overlap(leftwards >> 1, mover, leftwards) |
                   enclosed_upwards(mover, inner, move, 1) |
                   enclosed_in_higher_rows(mover, opponent, inner, move);

    /* A borrow runs only one way, so the board is turned over for the lower rows. */
    vec turned = vec_swap_bytes(opponent);
    enclosed |= vec_swap_bytes(enclosed_in_higher_rows(vec_swap_bytes(mover), turned,
                                                       turned & inner_columns(SIZE), move ^ 56));
    return enclosed & opponent;
}

/* The flips of any move at all: none unless it names an empty square of the board. */
INLINE vec flips_of(vec mover, vec opponent, vec move)
{
    vec empty = ~(mover | opponent) & board_squares(SIZE);
    return vec_if_overlap(disc_of(move), empty, flips_at(mover, opponent, move));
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
