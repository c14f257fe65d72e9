/* Near the leaves of a perft tree, nodes wait in queues by their number of moves. A queue is
 * sliced when it is full. In each round every lane then plays its own next move, and none idles. */
#ifndef OTHELLO_QUEUES_H
#define OTHELLO_QUEUES_H

#include "choose.h"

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
    square_counts counts;
    plane in_use;
} sliced_parents;

INLINE void slice_queue(node_queue *queue, sliced_parents *parents)
{
    sliced_position *positions = &queue->positions;
    size_t unused_bytes = (LANES - queue->count) * sizeof(uint64_t);
    memset(positions->mover.of_lane + queue->count, 0, unused_bytes);
    memset(positions->opponent.of_lane + queue->count, 0, unused_bytes);
    memset(queue->weight + queue->count, 0, unused_bytes);
    transpose(&positions->mover);
    transpose(&positions->opponent);
    parents->positions = positions;
    find_mobility(positions, &parents->mobility);
    count_squares(&parents->mobility.legal, &parents->counts);
    parents->in_use = is_nonzero(parents->counts.all, COUNT_BITS);
}

INLINE void play_round(const sliced_parents *parents, int round, sliced_position *children)
{
    plane rank[COUNT_BITS], square[SQUARE_BITS];
    set_number(rank, COUNT_BITS, round);
    find_square(&parents->mobility.legal, &parents->counts, rank, square);
    play_legal(parents->positions, &parents->mobility, square, &parents->in_use, children);
}

#define count_last_plies KERNEL(count_last_plies)

/* Adds to `total` the leaves two plies below the nodes, which have `moves` moves each. */
void count_last_plies(node_queue *queue, int moves, flipdrop_convention convention,
                      leaf_total *total);

#endif
