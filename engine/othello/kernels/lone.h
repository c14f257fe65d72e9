/* The rules for one position alone, from <flipdrop/inline.h>. A `lone` is a bitboard in the form
 * that they work on, in which a game can stay from one move to the next. */
#ifndef OTHELLO_LONE_H
#define OTHELLO_LONE_H

#include "kernel.h"

#include <flipdrop/inline.h>

INLINE bool is_empty_square(uint64_t discs, unsigned move)
{
    return move < 64 && (~discs & board_squares(SIZE)) >> move & 1;
}

INLINE uint64_t one_legal_moves(uint64_t mover, uint64_t opponent)
{
    return SIZE == 8 ? flipdrop_othello8_moves(mover, opponent)
                     : flipdrop_othello6_moves(mover, opponent);
}

/* The flips of any move at all: none unless it names an empty square of the board. */
INLINE uint64_t one_flips_of(uint64_t mover, uint64_t opponent, unsigned move)
{
    if (!is_empty_square(mover | opponent, move))
        return 0;
    return SIZE == 8 ? flipdrop_othello8_flips(mover, opponent, (int)move)
                     : flipdrop_othello6_flips(mover, opponent, (int)move);
}

#ifdef __AVX2__
typedef uint64_t lone __attribute__((vector_size(32)));

INLINE uint64_t word_of(lone squares)
{
    return squares[0];
}

INLINE uint64_t lone_moves(lone mover, lone opponent)
{
    __m256i reach = flipdrop_reach_by_axis(SIZE, (__m256i)mover, (__m256i)opponent);
    return flipdrop_union(reach) & ~word_of(mover | opponent) & board_squares(SIZE);
}

/* `move` is an empty square. The axes are united in the order of flipdrop_union(), which lets the
 * proof of a step rest on that of flips. */
INLINE lone lone_flips(lone mover, lone opponent, unsigned move)
{
    __m256i flips = flipdrop_flips_by_axis((__m256i)mover, (__m256i)opponent, (int)move);
    flips |= _mm256_permute2x128_si256(flips, flips, 1);
    return (lone)(flips | _mm256_shuffle_epi32(flips, _MM_SHUFFLE(1, 0, 3, 2)));
}
#else
typedef uint64_t lone;

INLINE uint64_t word_of(lone squares)
{
    return squares;
}

INLINE uint64_t lone_moves(lone mover, lone opponent)
{
    return one_legal_moves(mover, opponent);
}

INLINE lone lone_flips(lone mover, lone opponent, unsigned move)
{
    return flipdrop_flips(mover, opponent, (int)move);
}
#endif

INLINE lone lone_of(uint64_t squares)
{
    return (lone){0} + squares;
}

#endif
