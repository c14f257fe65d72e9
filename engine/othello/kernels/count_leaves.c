/* One thread's share of perft: depth first, but a brood or a queue of nodes at a time. */
#include "queues.h"

#include <stdlib.h>

enum { MOST_MOVES = 63, RUN = 64 };

/* Nodes are queued at these heights above the leaves. Higher ones are too few to matter. */
enum { LOWEST_QUEUED = 2, HIGHEST_QUEUED = 3 };

typedef struct counter {
    flipdrop_convention convention;
    leaf_total total;
    node_queue *queues[HIGHEST_QUEUED + 1][MOST_MOVES + 1]; /* each made when first needed */
} counter;

static void count_below(counter *c, nodes level, int depth);
static void empty_queue(counter *c, int depth, int moves);

static void count_children(counter *c, nodes parents, int depth)
{
    brood *room = malloc(sizeof *room);
    if (!room)
        c->total.error = FLIPDROP_ERROR_MEMORY;
    while (parents.count > 0 && !c->total.error)
        count_below(c, KERNEL(expand)(&parents, room, c->convention, &c->total), depth - 1);
    free(room);
}

static node_queue *new_queue(counter *c)
{
    node_queue *queue = aligned_alloc(_Alignof(node_queue), sizeof *queue);
    if (queue)
        queue->count = 0;
    else
        c->total.error = FLIPDROP_ERROR_MEMORY;
    return queue;
}

INLINE void enqueue(counter *c, const nodes *level, size_t i, int depth, int moves)
{
    node_queue **place = &c->queues[depth][moves], *queue = *place;
    if (!queue) {
        if (moves == 0) {
            count_children(c, nodes_from(*level, i, 1), depth);
            return;
        }
        if (!(queue = *place = new_queue(c)))
            return;
    }
    size_t lane = queue->count++;
    queue->positions.mover.of_lane[lane] = level->mover[i];
    queue->positions.opponent.of_lane[lane] = level->opponent[i];
    queue->weight[lane] = level->weight[i];
    if (lane == LANES - 1)
        empty_queue(c, depth, moves);
}

static void enqueue_nodes(counter *c, nodes level, int depth)
{
    for (size_t start = 0; start < level.count; start += RUN) {
        uint64_t legal[RUN];
        nodes run = nodes_from(level, start, smaller(level.count - start, RUN));
        KERNEL(moves)(run.mover, run.opponent, legal, run.count);
        for (size_t i = 0; i < run.count; i++)
            enqueue(c, &run, i, depth, count_discs(legal[i]));
    }
}

/* The children are made and their moves counted in sliced form, which is quicker even though
 * they must then become bitboards again to be sorted. */
static void enqueue_children(counter *c, node_queue *queue, int depth, int moves)
{
    sliced_parents parents;
    slice_queue(queue, &parents);
    for (int round = 0; round < moves; round++) {
        sliced_position children;
        planes replies;
        square_counts counts;
        if (SIZE < 8)
            memset(&children, 0, sizeof children); /* for the planes off the board */
        play_round(&parents, round, &children);
        sliced_moves(&children.mover, &children.opponent, &replies);
        count_squares(&replies, &counts);
        unslice_number(counts.all, COUNT_BITS, &replies);
        transpose(&children.mover);
        transpose(&children.opponent);

        nodes level = {children.mover.of_lane, children.opponent.of_lane, queue->weight,
                       queue->count};
        for (size_t lane = 0; lane < level.count; lane++)
            enqueue(c, &level, lane, depth - 1, (int)replies.of_lane[lane]);
    }
}

static void empty_queue(counter *c, int depth, int moves)
{
    node_queue *queue = c->queues[depth][moves];
    if (depth == LOWEST_QUEUED)
        count_last_plies(queue, moves, c->convention, &c->total);
    else if (queue->count >= LANES / 4)
        enqueue_children(c, queue, depth, moves);
    else /* too few are left at the end to be worth slicing */
        count_children(c, queued_nodes(queue), depth);
    queue->count = 0;
}

static void count_below(counter *c, nodes level, int depth)
{
    if (depth == 0) {
        for (size_t i = 0; i < level.count; i++)
            add_leaves(&c->total, level.weight[i], 1);
    } else if (depth >= LOWEST_QUEUED && depth <= HIGHEST_QUEUED) {
        enqueue_nodes(c, level, depth);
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

    for (int height = HIGHEST_QUEUED; height >= LOWEST_QUEUED; height--)
        for (int moves = 1; moves <= MOST_MOVES; moves++) {
            node_queue *queue = c.queues[height][moves];
            if (queue && queue->count > 0)
                empty_queue(&c, height, moves);
            free(queue);
        }
    return c.total;
}
