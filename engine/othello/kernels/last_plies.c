/* The last two plies of perft, where most of its time goes. The children never leave sliced
 * form: their replies are counted there, and summed for each parent. */
#include "queues.h"

enum { SUM_BITS = 2 * COUNT_BITS };

/* The leaves one ply below a child whose side to move is stuck. */
static void count_stuck(const sliced_position *child, plane stuck, flipdrop_convention convention,
                        plane leaves[COUNT_BITS])
{
    planes replies;
    plane count[COUNT_BITS];
    sliced_moves(&child->opponent, &child->mover, &replies);
    count_all(&replies, count);
    plane passes = is_nonzero(count, COUNT_BITS);

    if (convention == FLIPDROP_PERFT_EDAX) {
        leaves[0] |= stuck & passes;
        return;
    }
    for (int bit = 0; bit < COUNT_BITS; bit++)
        leaves[bit] |= stuck & count[bit];
    leaves[0] |= stuck & ~passes;
}

INLINE void add_replies(const sliced_position *child, plane lanes, flipdrop_convention convention,
                        planes *replies, plane sum[SUM_BITS])
{
    plane count[COUNT_BITS];
    sliced_moves(&child->mover, &child->opponent, replies);
    count_all(replies, count);

    plane stuck = lanes & ~is_nonzero(count, COUNT_BITS);
    if (convention == FLIPDROP_PERFT_BIK)
        count[0] |= stuck; /* one leaf, whether it passes or has finished */
    else if (any_lane(stuck))
        count_stuck(child, stuck, convention, count);
    increment(sum + COUNT_BITS, SUM_BITS - COUNT_BITS, add(sum, sum, count, COUNT_BITS));
}

/* Each half of the weights is summed alone, so that the loop needs no test for overflow. */
INLINE void add_weighted(leaf_total *total, const uint64_t *weights, const uint64_t *leaves,
                         size_t count)
{
    uint64_t low = 0, high = 0;
    for (size_t lane = 0; lane < count; lane++) {
        low += (weights[lane] & UINT32_MAX) * (leaves[lane] & UINT32_MAX);
        high += (weights[lane] >> 32) * (leaves[lane] & UINT32_MAX);
    }
    add_leaves(total, 1, low);
    add_leaves(total, UINT64_C(1) << 32, high);
}

void count_last_plies(node_queue *queue, int moves, bool is_weighted,
                      flipdrop_convention convention, leaf_total *total)
{
    struct {
        sliced_position children;
        planes replies;
        sliced_parents parents;
    } near; /* side by side, for their padding to work */
    plane sum[SUM_BITS] = {0};
    slice_queue(queue, moves, &near.parents);
    for (int round = 0; round < moves; round++) {
        play_round(&near.parents, round, &near.children);
        add_replies(&near.children, near.parents.in_use, convention, &near.replies, sum);
    }

    if (is_weighted) {
        unslice_number(sum, SUM_BITS, &near.replies);
        add_weighted(total, queue->weight, near.replies.of_lane, queue->count);
        return;
    }
    uint64_t leaves = 0;
    for (int bit = 0; bit < SUM_BITS; bit++)
        for (int word = 0; word < PLANE_WORDS; word++)
            leaves += (uint64_t)count_discs(sum[bit][word]) << bit;
    add_leaves(total, 1, leaves);
}
