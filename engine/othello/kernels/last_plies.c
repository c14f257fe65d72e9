/* The last two plies of perft, where nearly all its time goes. In each round
 * every lane plays its own next move and counts the replies. Since the lanes have
 * equally many moves, none idles, and the children never leave sliced form. */
#include "last_plies.h"

#include "arithmetic.h"

enum { SUM_BITS = 2 * COUNT_BITS };

/* Moves each lane's first square from `left` to `taken`. Returns the lanes that had one. */
INLINE vec take_first_squares(planes *restrict left, planes *restrict taken)
{
    vec seen = {0};
    for (int row = 0; row < SIZE; row++) {
        UNROLL
        for (int column = 0; column < SIZE; column++) {
            int square = 8 * row + column;
            vec here = left->at[square];
            taken->at[square] = here & ~seen;
            left->at[square] = here & seen;
            seen |= here;
        }
    }
    return seen;
}

/* The leaves one ply below a child whose side to move is stuck. */
static void count_stuck(const sliced_position *child, vec stuck, flipdrop_convention convention,
                        vec leaves[COUNT_BITS])
{
    planes replies;
    square_counts counts;
    sliced_moves(&child->opponent, &child->mover, &replies);
    count_squares(&replies, &counts);
    vec passes = is_nonzero(counts.all, COUNT_BITS);

    if (convention == FLIPDROP_PERFT_EDAX) {
        leaves[0] |= stuck & passes;
        return;
    }
    for (int bit = 0; bit < COUNT_BITS; bit++)
        leaves[bit] |= stuck & counts.all[bit];
    leaves[0] |= stuck & ~passes;
}

INLINE void add_replies(const sliced_position *child, vec lanes, flipdrop_convention convention,
                        planes *replies, vec sum[SUM_BITS])
{
    square_counts counts;
    sliced_moves(&child->mover, &child->opponent, replies);
    count_squares(replies, &counts);

    vec stuck = lanes & ~is_nonzero(counts.all, COUNT_BITS);
    if (convention == FLIPDROP_PERFT_BIK)
        counts.all[0] |= stuck; /* one leaf, whether it passes or has finished */
    else if (vec_any(stuck))
        count_stuck(child, stuck, convention, counts.all);
    increment(sum + COUNT_BITS, SUM_BITS - COUNT_BITS, add(sum, sum, counts.all, COUNT_BITS));
}

void count_last_plies(node_queue *queue, int moves, flipdrop_convention convention,
                      leaf_total *total)
{
    sliced_position *parent = &queue->positions, child;
    backed_runs runs;
    planes untried, squares;
    vec sum[SUM_BITS] = {0};

    size_t unused_bytes = (LANES - queue->count) * sizeof(uint64_t);
    memset(parent->mover.of_lane + queue->count, 0, unused_bytes);
    memset(parent->opponent.of_lane + queue->count, 0, unused_bytes);
    transpose(&parent->mover);
    transpose(&parent->opponent);
    sliced_moves_and_runs(parent, &untried, &runs);

    for (int round = 0; round < moves; round++) {
        vec lanes = take_first_squares(&untried, &squares);
        sliced_play(parent, &runs, &squares, &child);
        add_replies(&child, lanes, convention, &squares, sum);
    }

    for (int bit = 0; bit < 64; bit++)
        squares.at[bit] = bit < SUM_BITS ? sum[bit] : (vec){0};
    transpose(&squares);
    leaf_total counted = *total; /* a copy can stay in registers */
    for (size_t lane = 0; lane < queue->count; lane++)
        add_leaves(&counted, queue->weight[lane], squares.of_lane[lane]);
    *total = counted;
    queue->count = 0;
}
