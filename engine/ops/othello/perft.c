#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    flipdrop_error error = flipdrop_engine_set_table_bytes(engine, in->options[TABLE_BYTES]);
    return error ? error
                 : flipdrop_othello_perft(engine, size_of(in), (int)in->options[DEPTH],
                                          (flipdrop_convention)in->options[CONVENTION], MOVERS(in),
                                          OPPONENTS(in), out->values[0], in->count);
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    static const ref_convention conventions[] = {[FLIPDROP_PERFT_BIK] = REF_BIK,
                                                 [FLIPDROP_PERFT_EDAX] = REF_EDAX,
                                                 [FLIPDROP_PERFT_FREE_PASS] = REF_FREE_PASS};
    uint64_t *leaves = out->values[0];
    *leaves = 0;
    for (size_t i = 0; i < in->count; i++) {
        if (!fits_grid(size_of(in), MOVERS(in)[i], OPPONENTS(in)[i]))
            return FLIPDROP_ERROR_ARGUMENT;
        ref_position root = grid_at(in, i);
        *leaves += ref_perft(&root, (int)in->options[DEPTH], conventions[in->options[CONVENTION]]);
    }
    return FLIPDROP_OK;
}

const operation perft_operation[] = {BOTH_SIZES("perft", &trees_kind, {{"leaves", &word_type}},
                                                on_engine, .reference.function = on_reference,
                                                .is_summed = true)};

flipdrop_error othello_perft(const implementation *rules, int size, int depth,
                             flipdrop_convention convention, size_t table_bytes,
                             const uint64_t *mover, const uint64_t *opponent, uint64_t *leaves,
                             size_t count)
{
    batch in = {&perft_operation[size == 8],
                count,
                {(void *)mover, (void *)opponent},
                .options = {(uint64_t)depth, convention, table_bytes}};
    return run_operation(rules, &in, &(answer){.values = {leaves}});
}
