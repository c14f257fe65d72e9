/* One thread's share of perft: depth first, but a brood or a queue of nodes at a time. */
#include "queues.h"

#include <stdlib.h>

enum { RUN = 64 };

/* Nodes are queued at these heights above the leaves. Higher ones are too few to matter. */
enum { LOWEST_QUEUED = 2, HIGHEST_QUEUED = 3 };

/* The queues of one height, by number of moves. Each is made when first needed. */
typedef struct queue_set {
    node_queue *queue[MOST_MOVES + 1];
    uint64_t *next[MOST_MOVES + 1], *last[MOST_MOVES + 1]; /* among the queue's movers */
} queue_set;

typedef struct counter {
    flipdrop_convention convention;
    bool is_weighted; /* else all weights are 1, and the last queues go without */
    leaf_total total;
    queue_set at_height[HIGHEST_QUEUED + 1];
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

INLINE void put_node(uint64_t *place, const nodes *level, size_t i, bool with_weight)
{
    *place = level->mover[i];
    *(uint64_t *)((char *)place + offsetof(node_queue, positions.opponent)) = level->opponent[i];
    if (with_weight)
        *(uint64_t *)((char *)place + offsetof(node_queue, weight)) = level->weight[i];
}

/* For a node that has no queue yet, or that fills its queue. */
static void enqueue_rare(counter *c, nodes node, int depth, int moves)
{
    queue_set *set = &c->at_height[depth];
    if (moves == 0) {
        count_children(c, node, depth);
    } else if (set->queue[moves]) {
        put_node(set->next[moves]++, &node, 0, true);
        empty_queue(c, depth, moves);
    } else if ((set->queue[moves] = aligned_alloc(_Alignof(node_queue), sizeof(node_queue)))) {
        set->next[moves] = set->queue[moves]->positions.mover.of_lane;
        set->last[moves] = set->next[moves] + LANES - 1;
        put_node(set->next[moves]++, &node, 0, true);
    } else {
        c->total.error = FLIPDROP_ERROR_MEMORY;
    }
}

/* Places are taken in one loop and filled in another. In a single loop, the processor would wait
 * to learn where each node is stored before it looked up the next one's place. */
static void enqueue(counter *c, nodes level, const uint64_t *moves, int depth)
{
    queue_set *set = &c->at_height[depth];
    uint64_t *places[LANES];
    for (size_t start = 0, end; start < level.count; start = end + 1) {
        for (end = start; end < level.count; end++) {
            uint64_t *place = places[end] = set->next[moves[end]];
            if (place == set->last[moves[end]])
                break;
            set->next[moves[end]] = place + 1;
        }
        if (c->is_weighted || depth > LOWEST_QUEUED)
            for (size_t i = start; i < end; i++)
                put_node(places[i], &level, i, true);
        else
            for (size_t i = start; i < end; i++)
                put_node(places[i], &level, i, false);
        if (end < level.count)
            enqueue_rare(c, nodes_from(level, end, 1), depth, (int)moves[end]);
    }
}

static void enqueue_nodes(counter *c, nodes level, int depth)
{
    for (size_t start = 0; start < level.count; start += RUN) {
        uint64_t moves[RUN];
        nodes run = nodes_from(level, start, smaller(level.count - start, RUN));
        KERNEL(moves)(run.mover, run.opponent, moves, run.count);
        for (size_t i = 0; i < run.count; i++)
            moves[i] = (uint64_t)count_discs(moves[i]);
        enqueue(c, run, moves, depth);
    }
}

/* The children are made and their moves counted in sliced form, which is quicker even though
 * they must then become bitboards again to be sorted. */
static void enqueue_children(counter *c, node_queue *queue, int depth, int moves)
{
    sliced_parents parents;
    slice_queue(queue, moves, &parents);
    for (int round = 0; round < moves; round++) {
        sliced_position children;
        planes replies;
        plane count[COUNT_BITS];
        if (SIZE < 8)
            memset(&children, 0, sizeof children); /* for the planes off the board */
        play_round(&parents, round, &children);
        sliced_moves(&children.mover, &children.opponent, &replies);
        count_all(&replies, count);
        unslice_number(count, COUNT_BITS, &replies);
        transpose(&children.mover);
        transpose(&children.opponent);

        nodes level = {children.mover.of_lane, children.opponent.of_lane, queue->weight,
                       queue->count};
        enqueue(c, level, replies.of_lane, depth - 1);
    }
}

static void empty_queue(counter *c, int depth, int moves)
{
    queue_set *set = &c->at_height[depth];
    node_queue *queue = set->queue[moves];
    queue->count = (size_t)(set->next[moves] - queue->positions.mover.of_lane);
    set->next[moves] = queue->positions.mover.of_lane;
    if (queue->count == 0)
        return;
    if (depth == LOWEST_QUEUED)
        count_last_plies(queue, moves, c->is_weighted, c->convention, &c->total);
    else if (queue->count >= LANES / 4)
        enqueue_children(c, queue, depth, moves);
    else /* too few are left at the end to be worth slicing */
        count_children(c, queued_nodes(queue), depth);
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
    for (size_t i = 0; i < roots.count && !c.is_weighted; i++)
        c.is_weighted = roots.weight[i] != 1;
    for (range r; take_range(shared, &r);)
        count_below(&c, nodes_from(roots, r.start, r.count), depth);

    for (int height = HIGHEST_QUEUED; height >= LOWEST_QUEUED; height--)
        for (int moves = 1; moves <= MOST_MOVES; moves++) {
            node_queue *queue = c.at_height[height].queue[moves];
            if (queue)
                empty_queue(&c, height, moves);
            free(queue);
        }
    return c.total;
}
