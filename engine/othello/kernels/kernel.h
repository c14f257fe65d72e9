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

INLINE int count_discs(uint64_t squares)
{
    return __builtin_popcountll(squares);
}

#endif
