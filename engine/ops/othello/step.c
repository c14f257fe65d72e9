#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_step(engine, size_of(in), MOVERS(in), OPPONENTS(in), SQUARES(in),
                                 out->values[0], out->values[1], out->values[2], out->values[3],
                                 in->count);
}

static flipdrop_step step_once(ref_position *position, ref_move move)
{
    if (move.pass ? !ref_must_pass(position) || ref_is_finished(position)
                  : !ref_is_legal(position, move.row, move.column))
        return FLIPDROP_STEP_ILLEGAL;
    ref_play(position, move);
    if (!ref_must_pass(position))
        return FLIPDROP_STEP_MOVED;
    if (ref_is_finished(position))
        return FLIPDROP_STEP_FINISHED;
    ref_play(position, (ref_move){.pass = true});
    return FLIPDROP_STEP_PASSED;
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    uint64_t *mover = out->values[0], *opponent = out->values[1], *legal = out->values[2];
    uint8_t *outcomes = out->values[3];
    for (size_t i = 0; i < in->count; i++) {
        ref_position position = grid_at(in, i);
        outcomes[i] = (uint8_t)step_once(&position, to_move(SQUARES(in)[i], false));
        mover[i] = discs_of(&position, position.to_move);
        opponent[i] = discs_of(&position, -position.to_move);
        legal[i] = legal_squares(&position);
    }
    return FLIPDROP_OK;
}

const operation step_operation[] = {BOTH_SIZES("step", &moves_kind,
                                               {{"mover", &squares_type},
                                                {"opponent", &squares_type},
                                                {"legal", &squares_type},
                                                {"outcome", &outcome_type}},
                                               on_engine, .reference.function = on_reference)};
