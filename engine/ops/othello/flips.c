#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_flips(engine, size_of(in), MOVERS(in), OPPONENTS(in), SQUARES(in),
                                  out->values[0], in->count);
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    uint64_t *flips = out->values[0];
    for (size_t i = 0; i < in->count; i++) {
        ref_position position = grid_at(in, i);
        ref_move move = to_move(SQUARES(in)[i], false);
        flips[i] = 0;
        if (ref_is_legal(&position, move.row, move.column)) {
            ref_play(&position, move);
            flips[i] = discs_of(&position, REF_BLACK) & OPPONENTS(in)[i];
        }
    }
    return FLIPDROP_OK;
}

const operation flips_operation[] = {BOTH_SIZES("flips", &moves_kind, {{"flips", &squares_type}},
                                                on_engine, .reference.function = on_reference)};

flipdrop_error othello_flips(const implementation *rules, int size, const uint64_t *mover,
                             const uint64_t *opponent, const uint8_t *squares, uint64_t *flips,
                             size_t count)
{
    batch in = {&flips_operation[size == 8], count,
                .columns = {(void *)mover, (void *)opponent, (void *)squares}};
    return run_operation(rules, &in, &(answer){.values = {flips}});
}
