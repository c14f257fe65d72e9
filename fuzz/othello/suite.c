#include "fuzz/core/differential.h"
#include "fuzz/othello/hooks.h"

#include <string.h>

static void fill_centre(batch *cases, size_t index)
{
    uint64_t *first = has_games(cases) ? &GAMES(cases)[index].black : &MOVERS(cases)[index];
    uint64_t *second = has_games(cases) ? &GAMES(cases)[index].white : &OPPONENTS(cases)[index];
    sides opening = opening_position(size_of(cases));
    uint64_t empty = ~(*first | *second);
    *first |= opening.mover & empty;
    *second |= opening.opponent & empty;
    refresh_result(cases, index);
}

/* The lowest square that is wrongly said to be legal, or not to be. */
static int wrong_square(const batch *cases, size_t index, const answer *expected,
                        const answer *actual)
{
    if (cases->operation->outputs[0].type != &squares_type)
        return -1;
    return __builtin_ctzll(((uint64_t *)expected->values[0])[index] ^
                           ((uint64_t *)actual->values[0])[index]);
}

static int played_square(const batch *cases, size_t index, UNUSED const answer *expected,
                         UNUSED const answer *actual)
{
    return is_on_board(size_of(cases), SQUARES(cases)[index]) ? SQUARES(cases)[index] : -1;
}

// clang-format off
#define SHOWN_BY(function) \
    .draw = (function), .write_case = write_game, .write_json = write_game_json
#define OF_POSITIONS \
    .take_case = take_position_case, .put_case = put_position_case, .exhaust = exhaust_lines, \
    .shrink_case = shrink_position
#define OF_SINGLE_POSITIONS \
    .longest = 70000, .fillers = 16, OF_POSITIONS, .keep_promises = fill_centre, \
    .random_inputs = 1500, .reference_cases = 64, \
    .bulk_length = 4096, .bulk_cases = 200000000, .bulk_weight = 1, \
    .draw_length = draw_count_of_positions, .generate = generate_positions, \
    .reward = reward_positions, SHOWN_BY(draw_game), .read_cases = read_games, \
    .draw_places = draw_squares
#define OF_GAMES \
    .longest = MOST_GAMES, .fillers = 4, .take_case = take_game_case, .put_case = put_game_case, \
    .keep_promises = fill_centre, .reference_cases = 8, .reward = reward_games, \
    .shrink_case = shrink_game, SHOWN_BY(draw_game), .read_cases = read_games, \
    .draw_length = draw_count_of_games
#define OF_RANDOM_GAMES \
    .longest = MOST_GAMES, .random_inputs = 50, .reference_cases = 1, .quick_reference_cases = 70, \
    .bulk_length = 1024, .draw_length = draw_count_of_games

static const case_kind positions = {&positions_kind, OF_SINGLE_POSITIONS, .place_of = wrong_square};
static const case_kind moves = {&moves_kind, OF_SINGLE_POSITIONS, .place_of = played_square};
/* A root's centre is not filled: its depth was chosen for it as it is, and could become vast. */
static const case_kind trees = {
    &trees_kind, .longest = 2100, .fillers = 4, OF_POSITIONS,
    .settings_bytes = TREE_BYTES, .take_settings = take_tree, .put_settings = put_tree,
    .random_inputs = 400, .reward = reward_trees, .shrink_settings = shrink_tree,
    .generate = generate_trees, .bulk_length = 2048, .bulk_cases = 1000000, .bulk_weight = 1.5,
    SHOWN_BY(draw_trees),
};
static const case_kind games = {
    &games_kind, OF_GAMES, .random_inputs = 200, .exhaust = exhaust_lines,
    .generate = generate_games, .bulk_length = 1024, .bulk_cases = 500000, .bulk_weight = 2,
};
static const case_kind played_games = {
    &played_games_kind, OF_GAMES,
    .settings_bytes = FIRST_BYTES, .take_settings = take_first, .put_settings = put_first,
    .random_inputs = 100, .quick_reference_cases = 70, .shrink_settings = shrink_first,
    .generate = generate_played_games, .bulk_length = 1000, .bulk_cases = 150000, .bulk_weight = 1.5,
};
static const case_kind seeds = {
    &seed_kind, OF_RANDOM_GAMES,
    .settings_bytes = SEED_BYTES, .take_settings = take_seed, .put_settings = put_seed,
    .reward = reward_playouts, .shrink_settings = shrink_first,
    .generate = generate_seed, .bulk_cases = 500000, .bulk_weight = 2,
    SHOWN_BY(draw_playout),
};
static const case_kind starts = {
    &starts_kind, OF_RANDOM_GAMES,
    .fillers = 16, .take_case = take_position_case, .put_case = put_position_case,
    .settings_bytes = ROLLOUT_BYTES, .take_settings = take_rollouts, .put_settings = put_rollouts,
    .keep_promises = fill_centre, .reward = reward_rollouts,
    .shrink_case = shrink_start, .shrink_settings = shrink_rollouts,
    .generate = generate_starts, .bulk_cases = 300000, .bulk_weight = 1,
    SHOWN_BY(draw_rollouts),
};
// clang-format on

/* Step may write the next positions over the ones that it reads. */
static void step_in_place(const target *test, const implementation *rules, const batch *input,
                          const answer *expected)
{
    answer actual = answer_new(input, SUBJECT_JUNK);
    batch shared = *input;
    for (int side = 0; side < 2; side++)
        shared.columns[side] =
            memcpy(actual.values[side], input->columns[side], input->count * sizeof(uint64_t));
    answer_into(rules, &shared, &actual);
    expect_answer(test, rules, input, expected, &actual);
    answer_free(&actual);
}

/* Playout may be asked for either of its outputs alone. It is slow, so a quarter are tried. */
static void play_out_halves(const target *test, const implementation *rules, const batch *input,
                            const answer *expected)
{
    if (input->seed % 4 != 0)
        return;
    answer actual = answer_new(input, SUBJECT_JUNK);
    for (int left_out = 0; left_out < 2; left_out++) {
        answer half = actual;
        half.values[left_out] = NULL;
        answer_into(rules, input, &half);
    }
    expect_answer(test, rules, input, expected, &actual);
    answer_free(&actual);
}

/* So may rollouts, which also need no sides if Black is to move in every position. */
static void roll_out_halves(const target *test, const implementation *rules, const batch *input,
                            const answer *expected)
{
    play_out_halves(test, rules, input, expected);
    if (input->count > 0 && memchr(SIDES(input), FLIPDROP_WHITE, input->count))
        return;
    batch colourless = *input;
    colourless.columns[2] = NULL;
    answer actual = ask(rules, &colourless, SUBJECT_JUNK);
    expect_answer(test, rules, input, expected, &actual);
    answer_free(&actual);
}

static const extras othello_extras[] = {
    {"othello?.moves", .bulk_cases = 40000000},
    {"othello?.flips", .bulk_cases = 40000000},
    {"othello?.step", .bulk_cases = 10000000, .try_other_forms = step_in_place},
    {"othello?.replay", .try_known_answer = try_known_game},
    {"othello?.playout", .try_other_forms = play_out_halves},
    {"othello?.rollout_scores", .try_known_answer = try_known_rollout},
    {"othello?.rollout_games", .try_other_forms = roll_out_halves,
     .try_known_answer = try_known_rollout},
    {"othello?.perft", .try_known_answer = try_known_leaves},
    {0},
};

static const case_kind *const kinds[] = {&positions,    &moves, &trees,  &games,
                                         &played_games, &seeds, &starts, NULL};

const suite othello_suite = {kinds, othello_extras, .walker = othello_walker,
                             .misuse = misuse_othello};
