/* The engine makes the inputs, since its generators are fast and fixed for good. */
#include "bench/workloads/parts.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

enum { GAMES_AT_ONCE = 64, ROOT_PLY = 6 };

static flipdrop_engine *new_engine(void)
{
    flipdrop_engine *engine;
    fail_on_error(flipdrop_engine_new(NULL, &engine));
    return engine;
}

/* Fills `cases` with the plies from `first_ply` to `last_ply` of successive games, but
 * for their passes. */
static void take_plies(batch *cases, uint64_t seed, int first_ply, int last_ply)
{
    int size = cases->operation->size;
    flipdrop_engine *engine = new_engine();
    flipdrop_game games[GAMES_AT_ONCE];
    flipdrop_result results[GAMES_AT_ONCE];
    flipdrop_ply plies[FLIPDROP_MAX_MOVES];

    size_t taken = 0;
    for (uint64_t game = 0; taken < cases->count; game++) {
        size_t at = game % GAMES_AT_ONCE;
        if (at == 0)
            fail_on_error(
                flipdrop_othello_playout(engine, size, seed, game, games, results, GAMES_AT_ONCE));
        fail_on_error(flipdrop_othello_plies(engine, size, 0, games + at, results + at, plies, 1));
        int end = results[at].plies <= last_ply ? results[at].plies : last_ply + 1;
        for (int ply = first_ply; ply < end && taken < cases->count; ply++) {
            if (plies[ply].move == FLIPDROP_PASS)
                continue;
            cases->mover[taken] = plies[ply].mover;
            cases->opponent[taken] = plies[ply].opponent;
            if (cases->squares)
                cases->squares[taken] = plies[ply].move;
            taken++;
        }
    }
    flipdrop_engine_free(engine);
}

void generate_moves_in_order(const workload *self, extent amount, uint64_t seed, batch *cases)
{
    (void)self, (void)amount;
    take_plies(cases, seed, 0, FLIPDROP_MAX_MOVES);
}

#define SWAP(type, array, i, j)  \
    do {                         \
        type held = (array)[i];  \
        (array)[i] = (array)[j]; \
        (array)[j] = held;       \
    } while (0)

void generate_positions(const workload *self, extent amount, uint64_t seed, batch *cases)
{
    generate_moves_in_order(self, amount, seed, cases);
    /* POSIX fixes this generator, so the order is the same everywhere. */
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 1; i < cases->count; i++) {
        size_t j = (size_t)nrand48(state) % (i + 1);
        SWAP(uint64_t, cases->mover, i, j);
        SWAP(uint64_t, cases->opponent, i, j);
        if (cases->squares)
            SWAP(uint8_t, cases->squares, i, j);
    }
}

void generate_played_games(const workload *self, extent amount, uint64_t seed, batch *cases)
{
    (void)self;
    flipdrop_engine *engine = new_engine();
    fail_on_error(flipdrop_othello_playout(engine, cases->operation->size, seed, 0, cases->games,
                                           cases->results, amount.count));
    flipdrop_engine_free(engine);
}

static void drop_passes(flipdrop_game *game)
{
    uint8_t kept = 0;
    for (int i = 0; i < game->length; i++)
        if (game->moves[i] != FLIPDROP_PASS)
            game->moves[kept++] = game->moves[i];
    memset(game->moves + kept, 0, game->length - kept);
    game->length = kept;
}

void generate_games(const workload *self, extent amount, uint64_t seed, batch *cases)
{
    generate_played_games(self, amount, seed, cases);
    for (size_t i = 0; i < cases->count; i++)
        drop_passes(&cases->games[i]);
}

void generate_seed(const workload *self, extent amount, uint64_t seed, batch *cases)
{
    (void)self, (void)amount;
    cases->seed = seed;
}

void generate_trees(const workload *self, extent amount, uint64_t seed, batch *cases)
{
    take_plies(cases, seed, ROOT_PLY, ROOT_PLY);
    cases->depth = amount.depth;
    cases->convention = FLIPDROP_PERFT_BIK;
    cases->table_bytes = self->table_bytes;
}

void generate_boards(const workload *self, extent amount, uint64_t seed, batch *cases)
{
    int side = amount.side;
    int blocks = side * side * 200 / (50 * 50); /* as dense as the contest's largest board */
    flipdrop_engine *engine = new_engine();
    for (size_t i = 0; i < cases->count; i++)
        fail_on_error(flipdrop_blocks_generate(engine, self->style, side, blocks, seed, i,
                                               batch_resize_board(cases, i, side, side), 1));
    flipdrop_engine_free(engine);
}
