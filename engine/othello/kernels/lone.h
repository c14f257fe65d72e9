/* The rules for one position alone, as a search asks for them. A `lone` is a bitboard in the
 * form that is quickest for that: on x86, four copies, which follow the four axes at once. */
#ifndef OTHELLO_LONE_H
#define OTHELLO_LONE_H

#include "bitboards.h"

INLINE bool is_empty_square(uint64_t discs, unsigned move)
{
    return move < 64 && (~discs & board_squares(SIZE)) >> move & 1;
}

#ifdef __AVX2__
typedef uint64_t lone __attribute__((vector_size(32)));

#define AXIS_STEPS ((lone){1, 7, 8, 9})

INLINE lone flippable_by_axis(lone opponent)
{
    uint64_t inner = inner_columns(SIZE);
    return opponent & (lone){inner, inner, UINT64_MAX, inner};
}

/* Leaves the union in every copy. */
INLINE lone unite_axes(lone squares)
{
    squares |= (lone)_mm256_shuffle_epi32((__m256i)squares, _MM_SHUFFLE(1, 0, 3, 2));
    return squares | (lone)_mm256_permute2x128_si256((__m256i)squares, (__m256i)squares, 1);
}

INLINE lone along_axes(lone squares, int steps)
{
    return steps > 0 ? squares << AXIS_STEPS * steps : squares >> AXIS_STEPS * -steps;
}

/* As runs_from(), towards higher bits if `way` is 1, and lower ones if it is -1. */
INLINE lone runs_along_axes(lone from, lone through, int way)
{
    lone pairs = through & along_axes(through, way);
    lone run = through & along_axes(from, way);
    run |= through & along_axes(run, way);
    UNROLL
    for (int length = 2; length < SIZE - 2; length += 2)
        run |= pairs & along_axes(run, 2 * way);
    return run;
}

INLINE uint64_t lone_moves(lone mover, lone opponent)
{
    lone through = flippable_by_axis(opponent);
    lone reach = along_axes(runs_along_axes(mover, through, 1), 1) |
                 along_axes(runs_along_axes(mover, through, -1), -1);
    return (unite_axes(reach) & ~(mover | opponent))[0] & board_squares(SIZE);
}

/* As flips_at(), for a move below 64. */
INLINE lone lone_flips(lone mover, lone opponent, unsigned move)
{
    lone through = flippable_by_axis(opponent);
    lone rays = (lone){ray_from_a1(1), ray_from_a1(7), ray_from_a1(8), ray_from_a1(9)} << move;
    lone stops = rays & ~through;
    lone upwards = (stops ^ (stops - 1)) & rays;
    lone downwards = runs_along_axes((lone){1, 1, 1, 1} << move, through, -1);
    return unite_axes((upwards & through & ~(lone)((upwards & mover) == 0)) |
                      (downwards & ~(lone)((along_axes(downwards, -1) & mover) == 0)));
}

INLINE uint64_t word_of(lone squares)
{
    return squares[0];
}

/* As flips_of(). */
INLINE lone lone_flips_of(lone mover, lone opponent, unsigned move)
{
    if (!is_empty_square(word_of(mover | opponent), move))
        return (lone){0};
    return lone_flips(mover, opponent, move);
}
#else
typedef vec lone;

INLINE uint64_t word_of(lone squares)
{
    return VEC_WORD(squares, 0);
}

INLINE uint64_t lone_moves(lone mover, lone opponent)
{
    return word_of(legal_moves(mover, opponent));
}

INLINE lone lone_flips(lone mover, lone opponent, unsigned move)
{
    return flips_at(mover, opponent, vec_splat(move));
}

INLINE lone lone_flips_of(lone mover, lone opponent, unsigned move)
{
    return flips_of(mover, opponent, vec_splat(move));
}
#endif

INLINE lone lone_of(uint64_t squares)
{
    return (lone){0} + squares;
}

INLINE uint64_t one_legal_moves(uint64_t mover, uint64_t opponent)
{
    return lone_moves(lone_of(mover), lone_of(opponent));
}

INLINE uint64_t one_flips_of(uint64_t mover, uint64_t opponent, unsigned move)
{
    return word_of(lone_flips_of(lone_of(mover), lone_of(opponent), move));
}

#endif
