#include "ops/othello/grid.h"

static flipdrop_error on_engine(void *engine, const batch *in, answer *out)
{
    return flipdrop_othello_plies(engine, size_of(in), in->first, GAMES(in), RESULTS(in),
                                  out->values[0], in->count);
}

static flipdrop_error on_reference(UNUSED void *context, const batch *in, answer *out)
{
    flipdrop_ply *rows = out->values[0];
    ref_game game;
    for (size_t i = 0; i < in->count; i++) {
        flipdrop_result end = follow_record(size_of(in), &GAMES(in)[i], &game);
        int score = __builtin_popcountll(end.black) - __builtin_popcountll(end.white);
        for (int ply = 0; ply < game.plies; ply++) {
            const ref_position *before = &game.before[ply];
            *rows++ = (flipdrop_ply){.mover = discs_of(before, before->to_move),
                                     .opponent = discs_of(before, -before->to_move),
                                     .legal = legal_squares(before),
                                     .game = (uint32_t)(in->first + i),
                                     .ply = (uint8_t)ply,
                                     .side = side_of(before->to_move),
                                     .move = from_move(game.moves[ply]),
                                     .score = (int8_t)score};
        }
    }
    return FLIPDROP_OK;
}

static size_t plies_of_game(const batch *cases, size_t index)
{
    return RESULTS(cases)[index].plies;
}

static void set_game_number(void *ply, uint64_t number)
{
    ((flipdrop_ply *)ply)->game = (uint32_t)number;
}

const operation plies_operation[] = {BOTH_SIZES("plies", &played_games_kind, {{"ply", &ply_type}},
                                                on_engine, .reference.function = on_reference,
                                                .values_of_case = plies_of_game,
                                                .renumber = set_game_number)};

flipdrop_error othello_plies(const implementation *rules, int size, uint64_t first,
                             const flipdrop_game *games, const flipdrop_result *results,
                             flipdrop_ply *plies, size_t count)
{
    batch in = {
        &plies_operation[size == 8], count, {(void *)games, (void *)results}, .first = first};
    return run_operation(rules, &in, &(answer){.values = {plies}});
}
