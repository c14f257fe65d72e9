/* Counts a perft tree, whole or in shards, on any implementation. */
#ifndef CLI_PERFT_TREE_H
#define CLI_PERFT_TREE_H

#include "ops/othello/othello.h"
#include "program/program.h"

typedef struct perft_tree {
    const implementation *rules;
    int size;
    flipdrop_convention convention;
    size_t table_bytes;
    shard part;
} perft_tree;

typedef struct subtree {
    uint64_t mover, opponent;
    int depth;
} subtree;

uint64_t legal_moves_of(const perft_tree *tree, subtree root);
/* `move` is legal, and may be FLIPDROP_PASS. */
subtree child_of(const perft_tree *tree, subtree root, int move);

/* The leaves that fall to the tree's shard. */
uint64_t count_shard(const perft_tree *tree, subtree root);

/* Fails if the sum overflows. */
uint64_t add_counts(uint64_t a, uint64_t b);

#endif
