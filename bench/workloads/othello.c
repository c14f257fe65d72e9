/* The engine makes the inputs, since its generators are fast and fixed for good. */
#include "ops/othello/othello.h"
#include "bench/workloads/othello_feed.h"
#include "bench/workloads/othello_routes.h"
#include "ops/registry.h"
#include "program/program.h"

#include <string.h>

enum { ROOT_PLY = 6 };

static void moves_in_order(UNUSED const workload *self, UNUSED int scale, uint64_t seed,
                           batch *cases)
{
    take_plies(cases, seed, 0, FLIPDROP_MAX_MOVES);
}

/* Shuffled, so that one position says nothing of the next. */
static void positions(const workload *self, int scale, uint64_t seed, batch *cases)
{
    moves_in_order(self, scale, seed, cases);
    shuffle_cases(cases);
}

static void played_games(UNUSED const workload *self, UNUSED int scale, uint64_t seed, batch *cases)
{
    implementation maker = open_backend("auto", 1);
    fail_on_error(othello_playout(&maker, size_of(cases), seed, 0, GAMES(cases), RESULTS(cases),
                                  cases->count));
    implementation_close(&maker);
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

/* With their passes left out, as files have them. */
static void games(const workload *self, int scale, uint64_t seed, batch *cases)
{
    played_games(self, scale, seed, cases);
    for (size_t i = 0; i < cases->count; i++)
        drop_passes(&GAMES(cases)[i]);
}

static void just_seed(UNUSED const workload *self, UNUSED int scale, uint64_t seed, batch *cases)
{
    cases->seed = seed;
}

/* A third of the way through their games. */
static void middle_games(UNUSED const workload *self, int each, uint64_t seed, batch *cases)
{
    int ply = (size_of(cases) * size_of(cases) - 4) / 3;
    take_plies(cases, seed, ply, ply);
    cases->seed = seed;
    cases->options[EACH] = (uint64_t)each;
}

/* Of every age, so that neighbouring games end far apart. Half have White to move. */
static void mixed_starts(const workload *self, int each, uint64_t seed, batch *cases)
{
    positions(self, 0, seed, cases);
    for (size_t i = 0; i < cases->count; i++)
        SIDES(cases)[i] = (uint8_t)__builtin_parityll(MOVERS(cases)[i] | OPPONENTS(cases)[i]);
    cases->seed = seed;
    cases->options[EACH] = (uint64_t)each;
}

/* The workload's parameter is the size of the table. */
static void opening_trees(const workload *self, int depth, uint64_t seed, batch *cases)
{
    take_plies(cases, seed, ROOT_PLY, ROOT_PLY);
    cases->options[DEPTH] = (uint64_t)depth;
    cases->options[CONVENTION] = FLIPDROP_PERFT_BIK;
    cases->options[TABLE_BYTES] = self->parameter;
}

// clang-format off
#define POSITIONS positions, {8192, 0}, {1024, 0}, .varies = {[AXIS_BATCH] = true}
#define KERNEL POSITIONS, .open_feed = open_position_feed
#define CHAINED moves_in_order, {4096, 0}, {512, 0}, .route = &move_by_move
#define WHOLE_GAMES(generate, many) generate, {(many), 0}, {32, 0}
#define FILED_GAMES(way) WHOLE_GAMES(games, 4096), .route = &(way)
#define SHORT_CALLS(generate, length) generate, {1024, 0}, {64, 0}, .call_length = (length)
#define ONE_START middle_games, {1, 4096}, .brief = {1, 32}
#define MIXED_STARTS mixed_starts, {4096, 1}, {64, 1}, .varies = {[AXIS_BATCH] = true}
#define START_A_CALL(each) middle_games, {1024 / (each), (each)}, {64 / (each), (each)}, \
    .call_length = 1
#define TREES(roots, depth) opening_trees, {(roots), (depth)}, {4, 4}, \
    .varies = {[AXIS_THREADS] = true}

const workload othello_workloads[] = {
    {"othello6.moves",                   1, "positions", KERNEL},
    {"othello6.flips",                   1, "moves",     KERNEL},
    {"othello6.step",                    1, "moves",     POSITIONS},
    {"othello6.step:latency",            1, "moves",     CHAINED},
    {"othello6.replay",                  1, "games",     WHOLE_GAMES(games, 4096), SCALABLE},
    {"othello6.playout",                 1, "games",     WHOLE_GAMES(just_seed, 4096), SCALABLE},
    {"othello6.rollout_scores",          1, "games",     ONE_START},
    {"othello6.rollout_games",           1, "games",     ONE_START},
    {"othello6.plies",                   1, "plies",     WHOLE_GAMES(played_games, 1024), SCALABLE},
    {"othello6.perft",                   1, "leaves",    TREES(8, 6)},
    {"othello6.perft:table",             1, "leaves",    TREES(2, 7), .parameter = 4 << 20},
    {"othello8.moves",                   1, "positions", KERNEL},
    {"othello8.flips",                   1, "moves",     KERNEL},
    {"othello8.step",                    1, "moves",     POSITIONS},
    {"othello8.step:latency",            1, "moves",     CHAINED},
    {"othello8.replay",                  1, "games",     WHOLE_GAMES(games, 4096), SCALABLE},
    {"othello8.replay:batch-1",          1, "games",     SHORT_CALLS(games, 1)},
    {"othello8.replay:batch-8",          1, "games",     SHORT_CALLS(games, 8)},
    {"othello8.replay:batch-64",         1, "games",     SHORT_CALLS(games, 64)},
    {"othello8.replay:wthor",            1, "games",     FILED_GAMES(from_wthor)},
    {"othello8.replay:transcript",       1, "games",     FILED_GAMES(from_transcripts)},
    {"othello8.playout",                 1, "games",     WHOLE_GAMES(just_seed, 4096), SCALABLE},
    {"othello8.playout:batch-1",         1, "games",     SHORT_CALLS(just_seed, 1)},
    {"othello8.playout:batch-8",         1, "games",     SHORT_CALLS(just_seed, 8)},
    {"othello8.playout:batch-64",        1, "games",     SHORT_CALLS(just_seed, 64)},
    {"othello8.rollout_scores",          1, "games",     ONE_START},
    {"othello8.rollout_scores:mixed",    1, "games",     MIXED_STARTS},
    {"othello8.rollout_scores:batch-1",  1, "games",     START_A_CALL(1)},
    {"othello8.rollout_scores:batch-64", 1, "games",     START_A_CALL(64)},
    {"othello8.rollout_games",           1, "games",     ONE_START},
    {"othello8.rollout_games:mixed",     1, "games",     MIXED_STARTS},
    {"othello8.plies",                   1, "plies",     WHOLE_GAMES(played_games, 1024), SCALABLE},
    {"othello8.perft",                   1, "leaves",    TREES(8, 6)},
    {"othello8.perft:table",             1, "leaves",    TREES(2, 7), .parameter = 4 << 20},
    {0},
};
// clang-format on
