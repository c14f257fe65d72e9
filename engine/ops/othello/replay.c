#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_replay(engine, size_of(in), GAMES(in), out->values[0], in->count);
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    flipdrop_result *results = out->values[0];
    ref_game game;
    for (size_t i = 0; i < in->count; i++)
        results[i] = follow_record(size_of(in), &GAMES(in)[i], &game);
    return FLIPDROP_OK;
}

const operation replay_operation[] = {BOTH_SIZES("replay", &games_kind, {{"result", &result_type}},
                                                 on_engine, .reference.function = on_reference)};

flipdrop_error othello_replay(const implementation *rules, int size, const flipdrop_game *games,
                              flipdrop_result *results, size_t count)
{
    batch in = {&replay_operation[size == 8], count, .columns = {(void *)games}};
    return run_operation(rules, &in, &(answer){.values = {results}});
}
