/* Two operations: the same random games, as scores and in full. */
#include "ops/othello/grid.h"

static flipdrop_error scores_on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_rollout_scores(engine, size_of(in), in->seed, in->first, MOVERS(in),
                                           OPPONENTS(in), in->options[EACH], out->values[0],
                                           in->count);
}

static flipdrop_error games_on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_rollout_games(engine, size_of(in), in->seed, in->first, MOVERS(in),
                                          OPPONENTS(in), SIDES(in), in->options[EACH],
                                          out->values[0], out->values[1], in->count);
}

static ref_position start_at(const batch *in, const uint8_t *sides, size_t index)
{
    return sides && sides[index] == FLIPDROP_WHITE
               ? to_grid(size_of(in), OPPONENTS(in)[index], MOVERS(in)[index], FLIPDROP_WHITE)
               : grid_at(in, index);
}

static flipdrop_game to_record(const ref_position *start, const ref_game *game)
{
    flipdrop_game record = {.black = discs_of(start, REF_BLACK),
                            .white = discs_of(start, REF_WHITE),
                            .length = (uint8_t)game->plies,
                            .side = side_of(start->to_move)};
    for (int ply = 0; ply < game->plies; ply++)
        record.moves[ply] = from_move(game->moves[ply]);
    return record;
}

static int lead_of(const ref_position *position, int colour)
{
    return __builtin_popcountll(discs_of(position, colour)) -
           __builtin_popcountll(discs_of(position, -colour));
}

/* `sides` and any of the outputs may be NULL. */
static flipdrop_error roll_out(const batch *in, const uint8_t *sides, flipdrop_game *games,
                               flipdrop_result *results, int8_t *scores)
{
    for (size_t i = 0; i < in->count; i++)
        if (!fits_grid(size_of(in), MOVERS(in)[i], OPPONENTS(in)[i]) ||
            (sides && sides[i] > FLIPDROP_WHITE))
            return FLIPDROP_ERROR_ARGUMENT;

    ref_stream stream;
    ref_game game;
    for (size_t i = 0; i < in->count * in->options[EACH]; i++) {
        ref_position start = start_at(in, sides, i / in->options[EACH]);
        if (i == 0 || (in->first + i) % 64 == 0) /* 64 games share a stream */
            ref_open_stream(&stream, in->seed, size_of(in), in->first + i);
        ref_random_game(&game, &stream, start, in->first + i);
        if (games)
            games[i] = to_record(&start, &game);
        if (results)
            results[i] = to_result(&game, REF_GOOD, game.plies);
        if (scores)
            scores[i] = (int8_t)lead_of(&game.position, start.to_move);
    }
    return FLIPDROP_OK;
}

static flipdrop_error scores_on_reference(UNUSED void *context, const batch *in, answer *out)
{
    return roll_out(in, NULL, NULL, NULL, out->values[0]);
}

static flipdrop_error games_on_reference(UNUSED void *context, const batch *in, answer *out)
{
    return roll_out(in, SIDES(in), out->values[0], out->values[1], NULL);
}

const operation rollout_scores_operation[] = {
    BOTH_SIZES("rollout_scores", &starts_kind, {{"score", &score_type}}, scores_on_engine,
               .reference.function = scores_on_reference, .draws_values = true)};

const operation rollout_games_operation[] = {
    BOTH_SIZES("rollout_games", &starts_kind, {{"game", &game_type}, {"result", &result_type}},
               games_on_engine, .reference.function = games_on_reference, .draws_values = true)};

flipdrop_error othello_rollout_games(const implementation *rules, int size, uint64_t seed,
                                     uint64_t first, const uint64_t *mover,
                                     const uint64_t *opponent, const uint8_t *sides, size_t each,
                                     flipdrop_game *games, flipdrop_result *results, size_t count)
{
    batch in = {&rollout_games_operation[size == 8],
                count,
                {(void *)mover, (void *)opponent, (void *)sides},
                seed,
                first,
                .options = {[EACH] = each}};
    return run_operation(rules, &in, &(answer){.values = {games, results}});
}
