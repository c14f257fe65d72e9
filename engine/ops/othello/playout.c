#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_playout(engine, size_of(in), in->seed, in->first, out->values[0],
                                    out->values[1], in->count);
}

static flipdrop_game to_record(const ref_game *game)
{
    flipdrop_game record = {.black = discs_of(&game->before[0], REF_BLACK),
                            .white = discs_of(&game->before[0], REF_WHITE),
                            .length = (uint8_t)game->plies};
    for (int ply = 0; ply < game->plies; ply++)
        record.moves[ply] = from_move(game->moves[ply]);
    return record;
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    flipdrop_game *games = out->values[0];
    flipdrop_result *results = out->values[1];
    ref_stream stream;
    ref_game game;
    for (size_t i = 0; i < in->count; i++) {
        if (i == 0 || (in->first + i) % 64 == 0) /* 64 games share a stream */
            ref_open_stream(&stream, in->seed, size_of(in), in->first + i);
        ref_random_game(&game, &stream, size_of(in), in->first + i);
        if (games)
            games[i] = to_record(&game);
        if (results)
            results[i] = to_result(&game, REF_GOOD, game.plies);
    }
    return FLIPDROP_OK;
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
