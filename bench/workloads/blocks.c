#include "ops/blocks/blocks.h"
#include "bench/workloads/files.h"
#include "formats/write.h"
#include "ops/registry.h"
#include "program/program.h"

#include <stdlib.h>

/* As dense as the contest's largest board, in the style that is the workload's parameter. */
static void generate_boards(const workload *self, int side, uint64_t seed, batch *cases)
{
    int blocks = side * side * CONTEST_MOST_BLOCKS / (CONTEST_MOST_SIDE * CONTEST_MOST_SIDE);
    implementation maker = open_backend("auto", 1);
    for (size_t i = 0; i < cases->count; i++)
        fail_on_error(flipdrop_blocks_generate(maker.engine, (flipdrop_style)self->parameter, side,
                                               blocks, seed, i, resize_board(cases, i, side, side),
                                               1));
    implementation_close(&maker);
}

static void write_json_boards(const batch *cases, FILE *file)
{
    char *line = allocate(max_board_text(FLIPDROP_MAX_SIDE, FLIPDROP_MAX_SIDE), 1);
    for (size_t i = 0; i < cases->count; i++)
        fwrite(line, 1, write_board(line, &BOARDS(cases)[i]) - line, file);
    free(line);
}

static flipdrop_error validate_and_solve(const implementation *rules, const flipdrop_batch *read,
                                         void *removed)
{
    int32_t verdicts[RECORDS_AT_ONCE];
    flipdrop_error error = blocks_validate(rules, read->boards, verdicts, read->count);
    for (size_t i = 0; i < read->count && !error; i++)
        if (verdicts[i] != 0)
            error = FLIPDROP_ERROR_INPUT;
    return error ? error : blocks_solve(rules, read->boards, removed, read->count);
}

static flipdrop_error solve_file(const implementation *rules, const task *input, answer *output)
{
    return read_and_answer(rules, input, output, FLIPDROP_FORMAT_BOARDS, validate_and_solve);
}

static const route from_json = {write_json_boards, solve_file, .also_needs = "blocks.validate"};

// clang-format off
#define OF_SIDE(side, many) generate_boards, {(many), (side)}, {(many) / 8, (side)}
#define LARGE OF_SIDE(50, 256), \
    .varies = {[AXIS_THREADS] = true, [AXIS_BATCH] = true, [AXIS_SIDE] = true}

const workload blocks_workloads[] = {
    {"blocks.solve:10-scatter", 1, "boards", OF_SIDE(10, 8192), SCALABLE},
    {"blocks.solve:50-scatter", 1, "boards", LARGE, .has_ceiling = true},
    {"blocks.solve:50-chain",   1, "boards", LARGE, .has_ceiling = true, .parameter = FLIPDROP_CHAIN},
    {"blocks.solve:json-10",    1, "boards", OF_SIDE(10, 2048), .route = &from_json},
    {"blocks.solve:json-50",    1, "boards", OF_SIDE(50, 128), .route = &from_json},
    {"blocks.validate",         1, "boards", LARGE},
    {0},
};
// clang-format on
