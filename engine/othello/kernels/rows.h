/* A row to a vector: VEC_BYTES positions at once, with one vector for each row of the board and
 * one byte of it, a lane, for each position. Columns then need no shifts, and diagonals shift by
 * one. Turning bitboards into rows costs a third of what slicing them does. */
#ifndef OTHELLO_ROWS_H
#define OTHELLO_ROWS_H

#include "kernel.h"
#include "simd/bytes.h"

#define to_rows KERNEL(to_rows)
#define from_rows KERNEL(from_rows)
#define row_moves KERNEL(row_moves)
#define row_flips KERNEL(row_flips)
#define row_play KERNEL(row_play)
#define row_choose KERNEL(row_choose)

/* Both take VEC_BYTES words. Lane i has the one at word_of_lane(i). */
void to_rows(const uint64_t *words, vec rows[8]);
void from_rows(const vec rows[8], uint64_t *words);

INLINE size_t word_of_lane(size_t lane)
{
    return lane % 8 * VEC_WORDS + lane / 8;
}

/* Takes a byte for each of those words. */
INLINE vec bytes_to_lanes(const uint8_t *bytes)
{
    vec lanes = {0};
    UNROLL
    for (size_t i = 0; i < 8; i++)
        lanes |= vec_widen(bytes + i * VEC_WORDS) << 8 * i;
    return lanes;
}

void row_moves(const vec mover[8], const vec opponent[8], vec legal[8]);

/* A move may be any byte. It flips nothing unless it names an empty square of the board. */
void row_flips(const vec mover[8], const vec opponent[8], vec move, vec flips[8]);

/* Plays the moves that flip something. The other lanes pass, and get all ones in `is_flipless`.
 * In all, the sides swap. */
void row_play(vec mover[8], vec opponent[8], const vec *move, vec *is_flipless);

/* In a lane with n squares, that of rank (fraction * n) >> 16, or FLIPDROP_PASS if n is 0. The
 * lanes' fractions come as their low and high bytes. */
void row_choose(const vec squares[8], const uint8_t *low, const uint8_t *high, vec *chosen);

#endif
