/* Each file of this folder is compiled once for each BACKEND and board SIZE. */
#ifndef OTHELLO_KERNEL_H
#define OTHELLO_KERNEL_H

#include "othello/geometry.h"
#include "othello/kernels.h"
#include "simd/vec.h"

#define KERNEL(name) JOIN(FOR_BACKEND(name), SIZE)

moves_kernel KERNEL(moves);
flips_kernel KERNEL(flips);
step_kernel KERNEL(step);
replay_kernel KERNEL(replay);
playout_kernel KERNEL(playout);
plies_kernel KERNEL(plies);
expand_kernel KERNEL(expand);
normalize_kernel KERNEL(normalize);
count_kernel KERNEL(count_leaves);

INLINE size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A byte of a struct, at its place in the word that holds it. */
#define FIELD_AT(type, field, value) ((uint64_t)(uint8_t)(value) << 8 * (offsetof(type, field) % 8))

/* For a game whose moves were all good. The small fields go as one word, which gcc would not do. */
INLINE void write_result(flipdrop_result *result, uint64_t black, uint64_t white, uint64_t legal,
                         flipdrop_status status, unsigned first_side, unsigned played,
                         unsigned plies, unsigned placed)
{
    uint64_t fields = FIELD_AT(flipdrop_result, status, status) |
                      FIELD_AT(flipdrop_result, side, (first_side + plies) % 2) |
                      FIELD_AT(flipdrop_result, played, played) |
                      FIELD_AT(flipdrop_result, passes, plies - placed) |
                      FIELD_AT(flipdrop_result, plies, plies);
    result->black = black, result->white = white, result->legal = legal;
    memcpy((uint8_t *)result + offsetof(flipdrop_result, status), &fields, sizeof fields);
}

INLINE int count_discs(uint64_t squares)
{
    return __builtin_popcountll(squares);
}

/* The square that has `rank` others before it, or FLIPDROP_PASS if the set is empty. */
INLINE unsigned nth_square(uint64_t squares, unsigned rank)
{
#ifdef __BMI2__
    return (unsigned)_tzcnt_u64(_pdep_u64(UINT64_C(1) << rank, squares));
#else
    for (; rank > 0; rank--)
        squares &= squares - 1;
    return squares ? (unsigned)__builtin_ctzll(squares) : FLIPDROP_PASS;
#endif
}

#endif
