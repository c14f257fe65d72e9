/* The engine as an implementation, entered only through its public API. */
#include "ops/adapters.h"

static flipdrop_error moves(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, uint64_t *legal, size_t count)
{
    return flipdrop_othello_moves(self->engine, size, mover, opponent, legal, count);
}

static flipdrop_error flips(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, const uint8_t *squares, uint64_t *flipped,
                            size_t count)
{
    return flipdrop_othello_flips(self->engine, size, mover, opponent, squares, flipped, count);
}

static flipdrop_error step(const implementation *self, int size, const uint64_t *mover,
                           const uint64_t *opponent, const uint8_t *squares, uint64_t *next_mover,
                           uint64_t *next_opponent, uint64_t *legal, uint8_t *outcomes,
                           size_t count)
{
    return flipdrop_othello_step(self->engine, size, mover, opponent, squares, next_mover,
                                 next_opponent, legal, outcomes, count);
}

static flipdrop_error replay(const implementation *self, int size, const flipdrop_game *games,
                             flipdrop_result *results, size_t count)
{
    return flipdrop_othello_replay(self->engine, size, games, results, count);
}

static flipdrop_error playout(const implementation *self, int size, uint64_t seed, uint64_t first,
                              flipdrop_game *games, flipdrop_result *results, size_t count)
{
    return flipdrop_othello_playout(self->engine, size, seed, first, games, results, count);
}

static flipdrop_error plies(const implementation *self, int size, uint64_t first,
                            const flipdrop_game *games, const flipdrop_result *results,
                            flipdrop_ply *rows, size_t count)
{
    return flipdrop_othello_plies(self->engine, size, first, games, results, rows, count);
}

static flipdrop_error perft(const implementation *self, int size, int depth,
                            flipdrop_convention convention, size_t table_bytes,
                            const uint64_t *mover, const uint64_t *opponent, uint64_t *leaves,
                            size_t count)
{
    flipdrop_error error = flipdrop_engine_set_table_bytes(self->engine, table_bytes);
    return error ? error
                 : flipdrop_othello_perft(self->engine, size, depth, convention, mover, opponent,
                                          leaves, count);
}

static flipdrop_error solve(const implementation *self, const flipdrop_board *boards,
                            int32_t *removed, size_t count)
{
    return flipdrop_blocks_solve(self->engine, boards, removed, count);
}

static flipdrop_error validate(const implementation *self, const flipdrop_board *boards,
                               int32_t *verdicts, size_t count)
{
    return flipdrop_blocks_validate(self->engine, boards, verdicts, count);
}

flipdrop_error engine_adapter_open(implementation *self, const char *backend, int threads)
{
    const othello_calls othello = {moves, flips, step, replay, playout, plies, perft};
    *self = (implementation){.othello6 = othello, .othello8 = othello, .blocks = {solve, validate}};

    flipdrop_error error = flipdrop_engine_new(backend, &self->engine);
    if (!error)
        error = flipdrop_engine_set_threads(self->engine, threads);
    if (error)
        implementation_close(self);
    else
        self->name = flipdrop_engine_backend(self->engine);
    return error;
}
