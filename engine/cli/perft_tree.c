/* Shards take ranges of one frontier. It is made here, in square order, so that it
 * is the same whatever the backend, the threads and the table. */
#include "cli/perft_tree.h"

#include <stdlib.h>

enum { ENOUGH_SUBTREES = 1 << 14 };

typedef struct frontier {
    subtree *items;
    size_t count;
} frontier;

uint64_t legal_moves_of(const perft_tree *tree, subtree root)
{
    uint64_t legal;
    fail_on_error(othello_moves(tree->rules, tree->size, &root.mover, &root.opponent, &legal, 1));
    return legal;
}

subtree child_of(const perft_tree *tree, subtree root, int move)
{
    if (move == FLIPDROP_PASS)
        return (subtree){root.opponent, root.mover,
                         root.depth - (tree->convention != FLIPDROP_PERFT_FREE_PASS)};
    uint8_t square = (uint8_t)move;
    uint64_t flips;
    fail_on_error(
        othello_flips(tree->rules, tree->size, &root.mover, &root.opponent, &square, &flips, 1));
    return (subtree){root.opponent ^ flips, root.mover | flips | UINT64_C(1) << move,
                     root.depth - 1};
}

uint64_t add_counts(uint64_t a, uint64_t b)
{
    if (a > UINT64_MAX - b)
        fail_on_error(FLIPDROP_ERROR_OVERFLOW);
    return a + b;
}

/* A subtree whose side cannot move stays whole, which leaves passes to the engine.
 * Returns whether any was split. */
static bool split_subtrees(const perft_tree *tree, frontier *edge)
{
    frontier next = {allocate(edge->count * 64, sizeof *next.items), 0};
    bool has_split = false;
    for (size_t i = 0; i < edge->count; i++) {
        subtree root = edge->items[i];
        uint64_t legal = root.depth > 0 ? legal_moves_of(tree, root) : 0;
        has_split |= legal != 0;
        if (!legal)
            next.items[next.count++] = root;
        for (; legal; legal &= legal - 1)
            next.items[next.count++] = child_of(tree, root, __builtin_ctzll(legal));
    }
    free(edge->items);
    *edge = next;
    return has_split;
}

/* Subtrees of one depth go in one call, so that they share the table and the threads. */
static uint64_t count_at_depth(const perft_tree *tree, frontier part, int depth)
{
    uint64_t *mover = allocate(part.count, sizeof *mover);
    uint64_t *opponent = allocate(part.count, sizeof *opponent);
    size_t count = 0;
    for (size_t i = 0; i < part.count; i++)
        if (part.items[i].depth == depth) {
            mover[count] = part.items[i].mover;
            opponent[count++] = part.items[i].opponent;
        }
    uint64_t leaves;
    fail_on_error(othello_perft(tree->rules, tree->size, depth, tree->convention, tree->table_bytes,
                                mover, opponent, &leaves, count));
    free(mover);
    free(opponent);
    return leaves;
}

uint64_t count_shard(const perft_tree *tree, subtree root)
{
    frontier edge = {allocate(1, sizeof root), 1};
    edge.items[0] = root;
    int plies = 0;
    while (tree->part.count > 1 && edge.count < ENOUGH_SUBTREES && split_subtrees(tree, &edge))
        plies++;

    size_t start = shard_start(edge.count, tree->part.index, tree->part.count);
    size_t end = shard_start(edge.count, tree->part.index + 1, tree->part.count);
    uint64_t leaves = 0;
    for (int ply = 0; ply <= plies; ply++)
        leaves =
            add_counts(leaves, count_at_depth(tree, (frontier){edge.items + start, end - start},
                                              root.depth - ply));
    free(edge.items);
    return leaves;
}
