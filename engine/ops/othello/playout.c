#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_playout(engine, size_of(in), in->seed, in->first, out->values[0],
                                    out->values[1], in->count);
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    ref_position start = ref_start(size_of(in));
    uint64_t black = discs_of(&start, REF_BLACK), white = discs_of(&start, REF_WHITE);
    return othello_rollout_games(&reference, size_of(in), in->seed, in->first, &black, &white, NULL,
                                 in->count, out->values[0], out->values[1], 1);
}

const operation playout_operation[] = {BOTH_SIZES("playout", &seed_kind,
                                                  {{"game", &game_type}, {"result", &result_type}},
                                                  on_engine, .reference.function = on_reference)};

flipdrop_error othello_playout(const implementation *rules, int size, uint64_t seed, uint64_t first,
                               flipdrop_game *games, flipdrop_result *results, size_t count)
{
    batch in = {&playout_operation[size == 8], count, .seed = seed, .first = first};
    return run_operation(rules, &in, &(answer){.values = {games, results}});
}
