#ifndef OTHELLO_LAST_PLIES_H
#define OTHELLO_LAST_PLIES_H

#include "sliced.h"

/* Nodes two plies above the leaves, all with the same number of moves. */
typedef struct node_queue {
    sliced_position positions; /* as bitboards, until they are counted */
    uint64_t weight[LANES];
    size_t count;
} node_queue;

#define count_last_plies KERNEL(count_last_plies)

/* Adds the leaves below the nodes to `total`, and empties the queue. */
void count_last_plies(node_queue *queue, int moves, flipdrop_convention convention,
                      leaf_total *total);

#endif
