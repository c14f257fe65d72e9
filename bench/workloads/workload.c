#include "bench/workloads/parts.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
#define SCALABLE .varies = {[AXIS_THREADS] = true, [AXIS_BATCH] = true}
#define POSITIONS generate_positions, {.count = 8192}, {.count = 1024}, \
    .varies = {[AXIS_BATCH] = true}
#define CHAINED generate_moves_in_order, {.count = 4096}, {.count = 512}, .route = &move_by_move
#define GAMES(generate, many) generate, {.count = (many)}, {.count = 32}, SCALABLE
#define GAME_FILE(way) generate_games, {.count = 4096}, {.count = 32}, .route = &(way)
#define TREES(roots, plies) generate_trees, {.count = (roots), .depth = (plies)}, \
    {.count = 4, .depth = 4}, .varies = {[AXIS_THREADS] = true}
#define BOARDS(many, width) generate_boards, {.count = (many), .side = (width)}, \
    {.count = (many) / 8, .side = (width)}
#define LARGE_BOARDS BOARDS(256, 50), \
    .varies = {[AXIS_THREADS] = true, [AXIS_BATCH] = true, [AXIS_SIDE] = true}

static const workload workloads[] = {
    {"othello6.moves",             1, "positions", POSITIONS},
    {"othello6.flips",             1, "moves",     POSITIONS},
    {"othello6.step",              1, "moves",     POSITIONS},
    {"othello6.step:latency",      1, "moves",     CHAINED},
    {"othello6.replay",            1, "games",     GAMES(generate_games, 4096)},
    {"othello6.playout",           1, "games",     GAMES(generate_seed, 4096)},
    {"othello6.plies",             1, "plies",     GAMES(generate_played_games, 1024)},
    {"othello6.perft",             1, "leaves",    TREES(8, 6)},
    {"othello6.perft:table",       1, "leaves",    TREES(2, 7), .table_bytes = 4 << 20},
    {"othello8.moves",             1, "positions", POSITIONS},
    {"othello8.flips",             1, "moves",     POSITIONS},
    {"othello8.step",              1, "moves",     POSITIONS},
    {"othello8.step:latency",      1, "moves",     CHAINED},
    {"othello8.replay",            1, "games",     GAMES(generate_games, 4096)},
    {"othello8.replay:wthor",      1, "games",     GAME_FILE(from_wthor)},
    {"othello8.replay:transcript", 1, "games",     GAME_FILE(from_transcripts)},
    {"othello8.playout",           1, "games",     GAMES(generate_seed, 4096)},
    {"othello8.plies",             1, "plies",     GAMES(generate_played_games, 1024)},
    {"othello8.perft",             1, "leaves",    TREES(8, 6)},
    {"othello8.perft:table",       1, "leaves",    TREES(2, 7), .table_bytes = 4 << 20},
    {"blocks.solve:10-scatter",    1, "boards",    BOARDS(8192, 10), SCALABLE},
    {"blocks.solve:50-scatter",    1, "boards",    LARGE_BOARDS, .has_ceiling = true},
    {"blocks.solve:50-chain",      1, "boards",    LARGE_BOARDS, .has_ceiling = true,
                                                   .style = FLIPDROP_CHAIN},
    {"blocks.solve:json-10",       1, "boards",    BOARDS(2048, 10), .route = &from_json},
    {"blocks.solve:json-50",       1, "boards",    BOARDS(128, 50), .route = &from_json},
    {"blocks.validate",            1, "boards",    LARGE_BOARDS},
};
// clang-format on

const workload *workload_at(size_t index)
{
    return index < sizeof workloads / sizeof *workloads ? &workloads[index] : NULL;
}

const operation *workload_operation(const workload *self)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(self->name, ":"), self->name);
    return operation_named(name);
}

batch workload_cases(const workload *self, extent amount, uint64_t seed)
{
    if (self->given)
        return batch_slice(self->given, 0, amount.count);
    batch cases = batch_new(workload_operation(self), amount.count);
    self->generate(self, amount, seed, &cases);
    return cases;
}

task task_new(const workload *work, batch cases)
{
    task self = {.cases = cases};
    if (work->route && work->route->write) {
        FILE *file = open_memstream(&self.text, &self.text_bytes);
        if (!file)
            fail_on_error(FLIPDROP_ERROR_MEMORY);
        work->route->write(&cases, file);
        if (fclose(file) != 0)
            fail_on_error(FLIPDROP_ERROR_MEMORY);
    }
    return self;
}

void task_free(task *self)
{
    batch_free(&self->cases);
    free(self->text);
}

uint64_t task_items(const task *self, const answer *output)
{
    if (self->cases.operation->input == INPUT_TREES)
        return *(const uint64_t *)output->values[0];
    return output->count;
}

uint64_t task_bytes(const task *self)
{
    if (self->text || !self->cases.boards)
        return self->text_bytes;
    uint64_t bytes = 0;
    for (size_t i = 0; i < self->cases.count; i++)
        bytes += (uint64_t)self->cases.boards[i].rows * self->cases.boards[i].columns;
    return bytes;
}
