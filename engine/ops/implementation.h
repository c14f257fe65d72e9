/* An implementation of the rules: the engine on one backend, the reference, or a
 * candidate. Commands, benchmarks and checks reach the rules only through this. */
#ifndef OPS_IMPLEMENTATION_H
#define OPS_IMPLEMENTATION_H

#include <flipdrop.h>
#include <stdbool.h>

typedef struct implementation implementation;

/* Each call keeps the contract of its namesake in the public headers. A call that
 * an implementation lacks is NULL. */
typedef struct othello_calls {
    flipdrop_error (*moves)(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, uint64_t *legal, size_t count);
    flipdrop_error (*flips)(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, const uint8_t *squares, uint64_t *flips,
                            size_t count);
    flipdrop_error (*step)(const implementation *self, int size, const uint64_t *mover,
                           const uint64_t *opponent, const uint8_t *squares, uint64_t *next_mover,
                           uint64_t *next_opponent, uint64_t *legal, uint8_t *outcomes,
                           size_t count);
    flipdrop_error (*replay)(const implementation *self, int size, const flipdrop_game *games,
                             flipdrop_result *results, size_t count);
    flipdrop_error (*playout)(const implementation *self, int size, uint64_t seed, uint64_t first,
                              flipdrop_game *games, flipdrop_result *results, size_t count);
    flipdrop_error (*plies)(const implementation *self, int size, uint64_t first,
                            const flipdrop_game *games, const flipdrop_result *results,
                            flipdrop_ply *plies, size_t count);
    /* An implementation with no table ignores `table_bytes`. */
    flipdrop_error (*perft)(const implementation *self, int size, int depth,
                            flipdrop_convention convention, size_t table_bytes,
                            const uint64_t *mover, const uint64_t *opponent, uint64_t *leaves,
                            size_t count);
} othello_calls;

typedef struct blocks_calls {
    flipdrop_error (*solve)(const implementation *self, const flipdrop_board *boards,
                            int32_t *removed, size_t count);
    flipdrop_error (*validate)(const implementation *self, const flipdrop_board *boards,
                               int32_t *verdicts, size_t count);
} blocks_calls;

struct implementation {
    const char *name;
    flipdrop_engine *engine; /* NULL unless this is the engine */
    /* Takes only what a candidate is promised: positions with the centre filled,
     * `flips` on empty squares, and boards within the contest's limits. */
    bool needs_promises;
    othello_calls othello6, othello8;
    blocks_calls blocks;
};

/* The implementations that can run here: any candidate, then the engine's, best
 * first, and "reference" last; NULL past that. */
const char *implementation_name(size_t index);

/* `name` may also be "auto". `threads` is as for flipdrop_engine_set_threads;
 * only the engine uses more than one. */
flipdrop_error implementation_open(implementation *self, const char *name, int threads);
void implementation_close(implementation *self);

static inline const othello_calls *othello_of(const implementation *self, int size)
{
    return size == 6 ? &self->othello6 : &self->othello8;
}

#endif
