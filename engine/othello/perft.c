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
    PARENTS_PER_PART = 64,
    MOST_PLAIN_NODES = 1 << 16,
    AMPLE_CHILDREN = 16, /* for each parent; more only make the table drain early */
};

typedef struct search {
    const othello_kernels *kernels;
    flipdrop_convention convention;
    size_t table_bytes;
    int threads, root_depth;
    leaf_total total;
} search;

/* A ply's nodes, as threads share them. */
typedef struct shared_level {
    search *search;
    nodes nodes;
    int depth;
    pthread_mutex_t lock; /* guards the search's total */
} shared_level;

static void add_share(shared_level *level, leaf_total share)
{
    pthread_mutex_lock(&level->lock);
    add_leaves(&level->search->total, 1, share.leaves);
    if (share.error)
        level->search->total.error = share.error;
    pthread_mutex_unlock(&level->lock);
}

static void count_worker(work *shared)
{
    shared_level *level = shared->job;
    const search *s = level->search;
    add_share(level, s->kernels->count_leaves(shared, level->nodes, level->depth, s->convention));
}

/* The last merged ply is the widest, so it gets most of the memory, and each ply
 * above it a quarter as much. An eighth is spread evenly for the sake of the top.
 * Such shares add up to 4/3 of the first, which is thus 3/4 of the other 7/8: 21/32. */
static size_t table_capacity(const search *s, int depth)
{
    size_t all = s->table_bytes / TABLE_BYTES_PER_NODE;
    int height = depth - LAST_MERGED_DEPTH;
    size_t own_share = height < 32 ? all / 32 * 21 >> 2 * height : 0;
    return own_share + all / 8 / (size_t)(s->root_depth - LAST_MERGED_DEPTH);
}

static bool is_ready_to_count(const search *s, nodes level, int depth)
{
    if (depth <= LAST_MERGED_DEPTH || level.count == 0)
        return true;
    if (s->table_bytes > 0)
        return false;
    return s->threads == 1 || level.count >= (size_t)s->threads * NODES_PER_THREAD ||
           level.count == MOST_PLAIN_NODES;
}

static void descend(search *s, nodes parents, int depth);

static void admit_all(search *s, node_table *table, nodes arrivals, int depth)
{
    for (;;) {
        node_table_admit(table, &arrivals, &s->total);
        if (arrivals.count == 0)
            return;
        descend(s, table->list, depth);
        node_table_clear(table);
    }
}

/* Goes on below those of the parents' children that fall to `part` of `parts`. */
static void follow_children(search *s, nodes parents, int depth, size_t part, size_t parts)
{
    bool merges = s->table_bytes > 0;
    size_t allowed = merges ? table_capacity(s, depth - 1) : MOST_PLAIN_NODES;
    size_t ample = parents.count * AMPLE_CHILDREN;
    node_table table;
    brood *room = malloc(sizeof *room);
    if (!node_table_open(&table, (allowed < ample ? allowed : ample) / parts, merges) || !room)
        s->total.error = FLIPDROP_ERROR_MEMORY;

    leaf_total counted_by_first_part = {0};
    leaf_total *finished = part == 0 ? &s->total : &counted_by_first_part;
    while (parents.count > 0 && !s->total.error) {
        nodes children = s->kernels->expand(&parents, room, s->convention, finished);
        if (merges)
            s->kernels->normalize(children);
        admit_all(s, &table, parts > 1 ? keep_part(children, part, parts) : children, depth - 1);
    }
    descend(s, table.list, depth - 1);
    node_table_close(&table);
    free(room);
}

/* Every thread makes all the children, which is cheap, and merges only its own
 * part of them, which is dear. So the table needs no locks. */
static void merge_worker(work *shared)
{
    shared_level *level = shared->job;
    const search *s = level->search;
    search alone = {s->kernels, s->convention, s->table_bytes, 1, s->root_depth, {0}};
    for (range r; take_range(shared, &r);)
        for (size_t part = r.start; part < r.start + r.count; part++)
            follow_children(&alone, level->nodes, level->depth, part, shared->count);
    add_share(level, alone.total);
}

static void descend(search *s, nodes parents, int depth)
{
    if (s->total.error)
        return;
    shared_level level = {s, parents, depth, PTHREAD_MUTEX_INITIALIZER};
    size_t threads = (size_t)s->threads;
    if (is_ready_to_count(s, parents, depth)) {
        /* A ply multiplies the work by about eight. */
        size_t grain = depth < 6 ? (size_t)1 << 3 * (6 - depth) : 1;
        run_workers(s->threads, count_worker, &level, parents.count, grain);
    } else if (s->table_bytes > 0 && depth == LAST_MERGED_DEPTH + 1 && threads > 1 &&
               parents.count >= threads * PARENTS_PER_PART) {
        run_workers(s->threads, merge_worker, &level, threads, 1);
    } else {
        follow_children(s, parents, depth, 0, 1);
    }
}

flipdrop_error flipdrop_othello_perft(flipdrop_engine *engine, int size, int depth,
                                      flipdrop_convention convention, const uint64_t *mover,
                                      const uint64_t *opponent, uint64_t *leaves, size_t count)
{
    /* A small tree, at about eight moves a ply, would leave wide vectors mostly empty. So `auto`
     * gives it to a narrower backend. A backend that the caller named is always used, because
     * small trees are the only ones that the reference can check. */
    bool is_small = depth >= 0 && depth <= 7 && count <= (size_t)1 << 3 * (7 - depth);
    search s = {.kernels = kernels_for(backend_for(engine, is_small && engine->is_auto), size),
                .convention = convention,
                .table_bytes = engine->table_bytes,
                .threads = engine->threads,
                .root_depth = depth < MOST_PLIES ? depth : MOST_PLIES};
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
