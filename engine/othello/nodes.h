/* The positions of a perft tree, and the count of its leaves. */
#ifndef OTHELLO_NODES_H
#define OTHELLO_NODES_H

#include <flipdrop.h>

/* A node's weight is the number of paths that lead to it. */
typedef struct nodes {
    uint64_t *mover, *opponent, *weight;
    size_t count;
} nodes;

/* Room for one batch of children. Parents are taken a vector at a time, so the
 * last eight may add up to 64 children each to a brood that was nearly enough. */
enum { BROOD_ENOUGH = 256, BROOD_ROOM = BROOD_ENOUGH + 8 * 64 };
typedef struct brood {
    uint64_t mover[BROOD_ROOM], opponent[BROOD_ROOM], weight[BROOD_ROOM];
    uint8_t square[BROOD_ROOM];
} brood;

typedef struct leaf_total {
    uint64_t leaves;
    flipdrop_error error;
} leaf_total;

static inline nodes nodes_from(nodes all, size_t start, size_t count)
{
    return (nodes){all.mover + start, all.opponent + start, all.weight + start, count};
}

static inline void add_leaves(leaf_total *total, uint64_t weight, uint64_t leaves)
{
    if (__builtin_mul_overflow(weight, leaves, &leaves) ||
        __builtin_add_overflow(total->leaves, leaves, &total->leaves))
        total->error = FLIPDROP_ERROR_OVERFLOW;
}

#endif
