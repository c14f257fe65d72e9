/* One thread's share of perft: depth first, but a brood of nodes at a time. */
#include "last_plies.h"

#include <stdlib.h>

enum { MOST_MOVES = 63, RUN = 64 };

typedef struct counter {
    flipdrop_convention convention;
    leaf_total total;
    node_queue *with_moves[MOST_MOVES + 1]; /* made when first needed */
} counter;

static void count_below(counter *c, nodes level, int depth);

static void count_children(counter *c, nodes parents, int depth)
{
    brood *room = malloc(sizeof *room);
    if (!room)
        c->total.error = FLIPDROP_ERROR_MEMORY;
    while (parents.count > 0 && !c->total.error)
        count_below(c, KERNEL(expand)(&parents, room, c->convention, &c->total), depth - 1);
    free(room);
}

static node_queue *new_queue(counter *c, int moves)
{
    node_queue *queue = aligned_alloc(_Alignof(node_queue), sizeof *queue);
    if (queue)
        queue->count = 0;
    else
        c->total.error = FLIPDROP_ERROR_MEMORY;
    return c->with_moves[moves] = queue;
}

INLINE void enqueue(counter *c, const nodes *level, size_t i, int moves)
{
    node_queue *queue = c->with_moves[moves];
    if (!queue && !(queue = new_queue(c, moves)))
        return;
    size_t lane = queue->count++;
    queue->positions.mover.of_lane[lane] = level->mover[i];
    queue->positions.opponent.of_lane[lane] = level->opponent[i];
    queue->weight[lane] = level->weight[i];
    if (lane == LANES - 1)
        count_last_plies(queue, moves, c->convention, &c->total);
}

static void sort_by_moves(counter *c, nodes level)
{
    for (size_t start = 0; start < level.count; start += RUN) {
        uint64_t legal[RUN];
        nodes run = nodes_from(level, start, smaller(level.count - start, RUN));
        KERNEL(moves)(run.mover, run.opponent, legal, run.count);
        for (size_t i = 0; i < run.count; i++)
            if (legal[i])
                enqueue(c, &run, i, count_discs(legal[i]));
            else
                count_children(c, nodes_from(run, i, 1), 2);
    }
}

static void count_below(counter *c, nodes level, int depth)
{
    if (depth == 0) {
        for (size_t i = 0; i < level.count; i++)
            add_leaves(&c->total, level.weight[i], 1);
    } else if (depth == 2) {
        sort_by_moves(c, level);
    } else {
        count_children(c, level, depth);
    }
}

leaf_total KERNEL(count_leaves)(work *shared, nodes roots, int depth,
                                flipdrop_convention convention)
{
    counter c = {.convention = convention};
    for (range r; take_range(shared, &r);)
        count_below(&c, nodes_from(roots, r.start, r.count), depth);

    for (int moves = 1; moves <= MOST_MOVES; moves++) {
        node_queue *queue = c.with_moves[moves];
        if (queue && queue->count > 0)
            count_last_plies(queue, moves, convention, &c.total);
        free(queue);
    }
    return c.total;
}
