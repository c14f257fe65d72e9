#include "fuzz/core/differential.h"
#include "fuzz/othello/hooks.h"

#include <string.h>

static void fill_centre(int size, uint64_t *first, uint64_t *second)
{
    sides opening = opening_position(size);
    uint64_t empty = ~(*first | *second);
    *first |= opening.mover & empty;
    *second |= opening.opponent & empty;
}

static void fill_centre_of_position(batch *cases, size_t index)
{
    fill_centre(size_of(cases), &MOVERS(cases)[index], &OPPONENTS(cases)[index]);
}

static void fill_centre_of_game(batch *cases, size_t index)
{
    fill_centre(size_of(cases), &GAMES(cases)[index].black, &GAMES(cases)[index].white);
    refresh_result(cases, index);
}

#define SHOWN_BY(function) \
    .draw = (function), .write_case = write_game, .write_json = write_game_json
#define OF_POSITIONS                                                                          \
    .take_case = take_position_case, .put_case = put_position_case, .exhaust = exhaust_lines, \
    .shrink_case = shrink_position
#define OF_GAMES                                                                           \
    .longest = 4200, .fillers = 4, .take_case = take_game_case, .put_case = put_game_case, \
    .keep_promises = fill_centre_of_game, .reward = reward_games, .shrink_case = shrink_game

// clang-format off
static const case_kind positions = {
    &positions_kind, .longest = 70000, .fillers = 16, OF_POSITIONS, SHOWN_BY(draw_game),
    .keep_promises = fill_centre_of_position, .random_inputs = 1500, .reward = reward_positions,
};
static const case_kind moves = {
    &moves_kind, .longest = 70000, .fillers = 16, OF_POSITIONS, SHOWN_BY(draw_game),
    .keep_promises = fill_centre_of_position, .random_inputs = 1500, .reward = reward_moves,
};
/* A root's centre is not filled: its depth was chosen for it as it is, and could become vast. */
static const case_kind trees = {
    &trees_kind, .longest = 2100, .fillers = 4, OF_POSITIONS, SHOWN_BY(draw_trees),
    .settings_bytes = TREE_BYTES, .take_settings = take_tree, .put_settings = put_tree,
    .random_inputs = 400, .reward = reward_trees, .shrink_settings = shrink_tree,
};
static const case_kind games = {
    &games_kind, OF_GAMES, SHOWN_BY(draw_game), .random_inputs = 200, .exhaust = exhaust_lines,
};
static const case_kind played_games = {
    &played_games_kind, OF_GAMES, SHOWN_BY(draw_game),
    .settings_bytes = FIRST_BYTES, .take_settings = take_first, .put_settings = put_first,
    .random_inputs = 100, .shrink_settings = shrink_first,
};
static const case_kind seeds = {
    &seed_kind, .longest = 4200, SHOWN_BY(draw_playout),
    .settings_bytes = SEED_BYTES, .take_settings = take_seed, .put_settings = put_seed,
    .random_inputs = 50, .reward = reward_playouts, .shrink_settings = shrink_first,
};
// clang-format on

/* Step may write the next positions over the ones that it reads. */
static void step_in_place(const implementation *rules, const batch *input, const answer *expected)
{
    answer actual = answer_new(input, SUBJECT_JUNK);
    batch shared = *input;
    for (int side = 0; side < 2; side++)
        shared.columns[side] =
            memcpy(actual.values[side], input->columns[side], input->count * sizeof(uint64_t));
    expect_error("step", FLIPDROP_OK, run_operation(rules, &shared, &actual));
    expect_answer(input, expected, &actual);
    answer_free(&actual);
}

/* Playout may be asked for either of its outputs alone. It is slow, so a quarter are tried. */
static void play_out_halves(const implementation *rules, const batch *input, const answer *expected)
{
    if (input->seed % 4 != 0)
        return;
    answer actual = answer_new(input, SUBJECT_JUNK);
    for (int left_out = 0; left_out < 2; left_out++) {
        answer half = actual;
        half.values[left_out] = NULL;
        expect_error("playout", FLIPDROP_OK, run_operation(rules, input, &half));
    }
    expect_answer(input, expected, &actual);
    answer_free(&actual);
}

static const extras othello_extras[] = {
    {"othello?.step", .try_other_forms = step_in_place},
    {"othello?.replay", .try_known_answers = try_known_games},
    {"othello?.playout", .try_other_forms = play_out_halves},
    {"othello?.perft", .try_known_answers = try_known_leaves},
    {0},
};

static const case_kind *const kinds[] = {&positions,    &moves, &trees, &games,
                                         &played_games, &seeds, NULL};

const suite othello_suite = {kinds, .extras = othello_extras};
