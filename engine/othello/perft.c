/* The top of a perft tree. It is walked a ply at a time, until there are enough
 * nodes to share among threads or, with a table, until merging no longer pays.
 *
 * The table works forwards: it merges the paths to a position before counting
 * below it, where the usual kind recalls a count afterwards. So the kernels never
 * wait for a subtree to finish, and their batches stay full.
 */
#include "othello/geometry.h"
#include "othello/kernels.h"
#include "othello/node_table.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    LAST_MERGED_DEPTH = 3, /* two plies cost less to count than a look-up does */
    MOST_PLIES = 128,      /* no game is longer, so no deeper tree differs */
    NODES_PER_THREAD = 256,
    MOST_PLAIN_NODES = 1 << 16,
    AMPLE_CHILDREN = 16, /* for each parent; more only make the table drain early */
};

typedef struct search {
    const flipdrop_engine *engine;
    const othello_kernels *kernels;
    flipdrop_convention convention;
    int root_depth;
    pthread_mutex_t lock; /* guards `total` while threads count */
    leaf_total total;
} search;

typedef struct subtrees {
    search *search;
    nodes roots;
    int depth;
} subtrees;

static void count_worker(work *shared)
{
    const subtrees *job = shared->job;
    search *s = job->search;
    leaf_total part = s->kernels->count_leaves(shared, job->roots, job->depth, s->convention);

    pthread_mutex_lock(&s->lock);
    add_leaves(&s->total, 1, part.leaves);
    if (part.error)
        s->total.error = part.error;
    pthread_mutex_unlock(&s->lock);
}

static void count_subtrees(search *s, nodes roots, int depth)
{
    /* A ply multiplies the work by about eight. */
    size_t grain = depth < 6 ? (size_t)1 << 3 * (6 - depth) : 1;
    subtrees job = {s, roots, depth};
    run_workers(s->engine->threads, count_worker, &job, roots.count, grain);
}

/* The last merged ply is the widest, so it gets most of the memory, and each ply
 * above it a quarter as much. An eighth is spread evenly for the sake of the top. */
static size_t table_capacity(const search *s, int depth)
{
    size_t all = s->engine->table_bytes / TABLE_BYTES_PER_NODE;
    int height = depth - LAST_MERGED_DEPTH;
    size_t own_share = height < 32 ? all / 32 * 21 >> 2 * height : 0;
    return own_share + all / 8 / (size_t)(s->root_depth - LAST_MERGED_DEPTH);
}

static bool is_ready_to_count(const search *s, nodes level, int depth)
{
    size_t threads = (size_t)s->engine->threads;
    if (depth <= LAST_MERGED_DEPTH || level.count == 0)
        return true;
    if (s->engine->table_bytes > 0)
        return false;
    return threads == 1 || level.count >= threads * NODES_PER_THREAD ||
           level.count == MOST_PLAIN_NODES;
}

static void descend(search *s, nodes parents, int depth);

static void gather_children(search *s, nodes parents, int depth, node_table *table, brood *room)
{
    while (parents.count > 0 && !s->total.error) {
        nodes children = s->kernels->expand(&parents, room, s->convention, &s->total);
        if (table->slots)
            s->kernels->normalize(children);
        for (;;) {
            node_table_admit(table, &children, &s->total);
            if (children.count == 0)
                break;
            descend(s, table->list, depth - 1);
            node_table_clear(table);
        }
    }
    descend(s, table->list, depth - 1);
}

static void descend(search *s, nodes parents, int depth)
{
    if (s->total.error)
        return;
    if (is_ready_to_count(s, parents, depth)) {
        count_subtrees(s, parents, depth);
        return;
    }
    bool merges = s->engine->table_bytes > 0;
    size_t allowed = merges ? table_capacity(s, depth - 1) : MOST_PLAIN_NODES;
    size_t ample = parents.count * AMPLE_CHILDREN;

    node_table table;
    brood *room = malloc(sizeof *room);
    if (node_table_open(&table, allowed < ample ? allowed : ample, merges) && room)
        gather_children(s, parents, depth, &table, room);
    else
        s->total.error = FLIPDROP_ERROR_MEMORY;
    node_table_close(&table);
    free(room);
}

flipdrop_error flipdrop_othello_perft(flipdrop_engine *engine, int size, int depth,
                                      flipdrop_convention convention, const uint64_t *mover,
                                      const uint64_t *opponent, uint64_t *leaves, size_t count)
{
    search s = {.engine = engine,
                .kernels = kernels_for(engine, size),
                .convention = convention,
                .root_depth = depth < MOST_PLIES ? depth : MOST_PLIES,
                .lock = PTHREAD_MUTEX_INITIALIZER};
    *leaves = 0;
    if (!s.kernels || depth < 0 || (unsigned)convention > FLIPDROP_PERFT_FREE_PASS)
        return FLIPDROP_ERROR_ARGUMENT;
    for (size_t i = 0; i < count; i++)
        if (!is_position(size, mover[i], opponent[i]))
            return FLIPDROP_ERROR_ARGUMENT;

    node_table roots;
    if (!node_table_open(&roots, count < MOST_PLAIN_NODES ? count : MOST_PLAIN_NODES, false))
        s.total.error = FLIPDROP_ERROR_MEMORY;
    for (size_t i = 0; i < count && !s.total.error; i++) {
        uint64_t root[] = {mover[i], opponent[i], 1};
        node_table_admit(&roots, &(nodes){&root[0], &root[1], &root[2], 1}, &s.total);
        if (roots.list.count == roots.capacity || i == count - 1) {
            descend(&s, roots.list, s.root_depth);
            node_table_clear(&roots);
        }
    }
    node_table_close(&roots);
    if (!s.total.error)
        *leaves = s.total.leaves;
    return s.total.error;
}
