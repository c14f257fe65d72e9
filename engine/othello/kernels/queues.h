/* Near the leaves of a perft tree, nodes wait in queues by their number of moves. A queue is
 * sliced when it is full. In each round every lane then plays its own next move, and none idles. */
#ifndef OTHELLO_QUEUES_H
#define OTHELLO_QUEUES_H

#include "choose.h"

enum { MOST_MOVES = 63 };

typedef struct node_queue {
    sliced_position positions; /* as bitboards, until it is sliced */
    uint64_t weight[LANES];
    size_t count;
} node_queue;

INLINE nodes queued_nodes(node_queue *queue)
{
    return (nodes){queue->positions.mover.of_lane, queue->positions.opponent.of_lane, queue->weight,
                   queue->count};
}

typedef struct sliced_parents {
    const sliced_position *positions;
    sliced_mobility mobility;
    plane in_use;
    plane squares[MOST_MOVES][SQUARE_BITS]; /* for each round */
} sliced_parents;

INLINE void slice_queue(node_queue *queue, int moves, sliced_parents *parents)
{
    sliced_position *positions = &queue->positions;
    size_t unused_bytes = (LANES - queue->count) * sizeof(uint64_t);
    memset(positions->mover.of_lane + queue->count, 0, unused_bytes);
    memset(positions->opponent.of_lane + queue->count, 0, unused_bytes);
    transpose(&positions->mover);
    transpose(&positions->opponent);
    parents->positions = positions;
    find_mobility(positions, &parents->mobility);

    /* All moves are found now, so that the rounds have less to keep in the cache. */
    square_counts counts;
    count_squares(&parents->mobility.legal, &counts);
    parents->in_use = is_nonzero(counts.all, COUNT_BITS);
    for (int round = 0; round < moves; round++) {
        plane rank[COUNT_BITS];
        set_number(rank, COUNT_BITS, round);
        find_square(&parents->mobility.legal, &counts, rank, parents->squares[round]);
    }
}

INLINE void play_round(const sliced_parents *parents, int round, sliced_position *children)
{
    play_legal(parents->positions, &parents->mobility, parents->squares[round], &parents->in_use,
               children);
}

#define count_last_plies KERNEL(count_last_plies)

/* Adds to `total` the leaves two plies below the nodes, which have `moves` moves each. Unless
 * `is_weighted`, their weights are not read, but taken for 1. */
void count_last_plies(node_queue *queue, int moves, bool is_weighted,
                      flipdrop_convention convention, leaf_total *total);

#endif
