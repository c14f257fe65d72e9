#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_moves(engine, size_of(in), MOVERS(in), OPPONENTS(in), out->values[0],
                                  in->count);
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    uint64_t *legal = out->values[0];
    for (size_t i = 0; i < in->count; i++) {
        ref_position position = grid_at(in, i);
        legal[i] = legal_squares(&position);
    }
    return FLIPDROP_OK;
}

const operation moves_operation[] = {BOTH_SIZES("moves", &positions_kind,
                                                {{"legal", &squares_type}}, on_engine,
                                                .reference.function = on_reference)};

flipdrop_error othello_moves(const implementation *rules, int size, const uint64_t *mover,
                             const uint64_t *opponent, uint64_t *legal, size_t count)
{
    batch in = {&moves_operation[size == 8], count, .columns = {(void *)mover, (void *)opponent}};
    return run_operation(rules, &in, &(answer){.values = {legal}});
}
