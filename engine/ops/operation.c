#include "ops/operation.h"

#include <string.h>

/* Defines offers_CALL and run_CALL, which passes the given arguments from `in` and `out`. */
#define OTHELLO_CALL(call, ...)                                                                    \
    static bool offers_##call(const operation *self, const implementation *rules)                  \
    {                                                                                              \
        return othello_of(rules, self->size)->call != NULL;                                        \
    }                                                                                              \
    static flipdrop_error run_##call(const implementation *rules, const batch *in, answer *output) \
    {                                                                                              \
        void **out = output->values;                                                               \
        int size = in->operation->size;                                                            \
        return othello_of(rules, size)->call(rules, size, __VA_ARGS__, in->count);                 \
    }

#define BLOCKS_CALL(call)                                                                          \
    static bool offers_##call(const operation *self, const implementation *rules)                  \
    {                                                                                              \
        (void)self;                                                                                \
        return rules->blocks.call != NULL;                                                         \
    }                                                                                              \
    static flipdrop_error run_##call(const implementation *rules, const batch *in, answer *output) \
    {                                                                                              \
        return rules->blocks.call(rules, in->boards, output->values[0], in->count);                \
    }

OTHELLO_CALL(moves, in->mover, in->opponent, out[0])
OTHELLO_CALL(flips, in->mover, in->opponent, in->squares, out[0])
OTHELLO_CALL(step, in->mover, in->opponent, in->squares, out[0], out[1], out[2], out[3])
OTHELLO_CALL(replay, in->games, out[0])
OTHELLO_CALL(playout, in->seed, in->first, out[0], out[1])
OTHELLO_CALL(plies, in->first, in->games, in->results, out[0])
OTHELLO_CALL(perft, in->depth, in->convention, in->table_bytes, in->mover, in->opponent, out[0])
BLOCKS_CALL(solve)
BLOCKS_CALL(validate)

/* clang-format off */
#define OPERATION(game, size, call, input, ...) \
    {game "." #call, size, input, {__VA_ARGS__}, offers_##call, run_##call}
#define BOTH_SIZES(...) OPERATION("othello6", 6, __VA_ARGS__), OPERATION("othello8", 8, __VA_ARGS__)

static const operation operations[] = {
    BOTH_SIZES(moves, INPUT_POSITIONS, {"legal", VALUE_SQUARES}),
    BOTH_SIZES(flips, INPUT_MOVES, {"flips", VALUE_SQUARES}),
    BOTH_SIZES(step, INPUT_MOVES, {"mover", VALUE_SQUARES}, {"opponent", VALUE_SQUARES},
                                  {"legal", VALUE_SQUARES}, {"outcome", VALUE_STEP}),
    BOTH_SIZES(replay, INPUT_GAMES, {"result", VALUE_RESULT}),
    BOTH_SIZES(playout, INPUT_SEED, {"game", VALUE_GAME}, {"result", VALUE_RESULT}),
    BOTH_SIZES(plies, INPUT_PLAYED_GAMES, {"ply", VALUE_PLY}),
    BOTH_SIZES(perft, INPUT_TREES, {"leaves", VALUE_COUNT}),
    OPERATION("blocks", 0, solve, INPUT_VALID_BOARDS, {"removed", VALUE_NUMBER}),
    OPERATION("blocks", 0, validate, INPUT_ANY_BOARDS, {"verdict", VALUE_NUMBER}),
};
/* clang-format on */

const operation *operation_at(size_t index)
{
    return index < sizeof operations / sizeof *operations ? &operations[index] : NULL;
}

const operation *operation_named(const char *name)
{
    const operation *op;
    for (size_t i = 0; (op = operation_at(i)) && strcmp(op->name, name) != 0; i++)
        continue;
    return op;
}
