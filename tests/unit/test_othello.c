/* The promises of othello.h that comparing with the reference cannot show. */
#include "each_backend.h"
#include "othello/node_table.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GAMES = 5000, A1 = 0, B1 = 1, C1 = 2, D3 = 19 };
static flipdrop_game games[GAMES], other_games[GAMES];
static flipdrop_result results[GAMES], other_results[GAMES];
static int8_t scores[GAMES];

static uint64_t perft_from_start(flipdrop_engine *engine, int size, int depth,
                                 flipdrop_convention convention)
{
    flipdrop_game start;
    uint64_t leaves;
    assert_ok(flipdrop_othello_start(size, &start));
    assert_ok(flipdrop_othello_perft(engine, size, depth, convention, &start.black, &start.white,
                                     &leaves, 1));
    return leaves;
}

static void perft_is_exact_with_any_table_and_threads(void **state)
{
    static const size_t table_bytes[] = {0, 40000, 1 << 24};
    static const uint64_t depth_10[][3] = {{14976792, 14976684, 14978604},
                                           {24571284, 24571056, 24571420}};
    for (int i = 0; i < 3; i++) {
        assert_ok(flipdrop_engine_set_table_bytes(*state, table_bytes[i]));
        for (int convention = 0; convention < 3; convention++) {
            assert_ok(flipdrop_engine_set_threads(*state, 1 + convention));
            assert_int_equal(perft_from_start(*state, 6, 10, convention), depth_10[0][convention]);
            assert_int_equal(perft_from_start(*state, 8, 10, convention), depth_10[1][convention]);
        }
    }
    assert_ok(flipdrop_engine_set_table_bytes(*state, 0));
}

static void threads_that_share_a_table_count_finished_games_once(void **state)
{
    enum { ROOTS = 400 };
    uint64_t black[ROOTS], white[ROOTS], plain, merged;
    assert_ok(flipdrop_othello_playout(*state, 6, 0, 0, games, NULL, ROOTS));
    for (int i = 0; i < ROOTS; i++)
        games[i].length -= i % 8;
    assert_ok(flipdrop_othello_replay(*state, 6, games, results, ROOTS));
    for (int i = 0; i < ROOTS; i++)
        black[i] = results[i].black, white[i] = results[i].white;

    assert_ok(flipdrop_engine_set_threads(*state, 3));
    for (int i = 0; i < 2; i++) {
        assert_ok(flipdrop_engine_set_table_bytes(*state, i == 0 ? 1 << 16 : 0));
        assert_ok(flipdrop_othello_perft(*state, 6, 4, FLIPDROP_PERFT_BIK, black, white,
                                         i == 0 ? &merged : &plain, ROOTS));
    }
    assert_int_equal(merged, plain);
}

static void perft_deeper_than_the_game_counts_its_endings(void **state)
{
    uint64_t mover = 1 << A1, opponent = 1 << B1, leaves;
    assert_ok(flipdrop_othello_perft(*state, 8, INT_MAX, FLIPDROP_PERFT_BIK, &mover, &opponent,
                                     &leaves, 1));
    assert_int_equal(leaves, 1);
    assert_ok(flipdrop_othello_perft(*state, 8, INT_MAX, FLIPDROP_PERFT_EDAX, &mover, &opponent,
                                     &leaves, 1));
    assert_int_equal(leaves, 0);
}

/* No tree that overflows can be walked in a test, so the weights are given. */
static void counts_that_overflow_are_errors(void **state)
{
    (void)state;
    leaf_total product = {0}, sum = {.leaves = UINT64_MAX}, merged = {0};
    add_leaves(&product, UINT64_C(1) << 60, 16);
    add_leaves(&sum, 1, 1);

    node_table table;
    uint64_t mover[] = {1, 1}, opponent[] = {2, 2}, weight[] = {UINT64_MAX, 1};
    assert_true(node_table_open(&table, 4, true));
    node_table_admit(&table, &(nodes){mover, opponent, weight, 2}, &merged);
    node_table_close(&table);

    assert_int_equal(product.error, FLIPDROP_ERROR_OVERFLOW);
    assert_int_equal(sum.error, FLIPDROP_ERROR_OVERFLOW);
    assert_int_equal(merged.error, FLIPDROP_ERROR_OVERFLOW);
}

static void bad_arguments_are_refused(void **state)
{
    uint64_t a1 = 1, b1 = 2, h8 = UINT64_C(1) << 63, out;
    const flipdrop_error errors[] = {
        flipdrop_othello_start(7, games),
        flipdrop_othello_moves(*state, 7, &a1, &b1, &out, 1),
        flipdrop_othello_flips(*state, 0, NULL, NULL, NULL, NULL, 0),
        flipdrop_othello_step(*state, 4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0),
        flipdrop_othello_replay(*state, 10, games, results, 1),
        flipdrop_othello_playout(*state, -8, 0, 0, games, results, 1),
        flipdrop_othello_rollout_scores(*state, 7, 0, 0, &a1, &b1, 1, scores, 1),
        flipdrop_othello_rollout_scores(*state, 8, 0, 0, &a1, &a1, 1, scores, 1),
        flipdrop_othello_rollout_scores(*state, 8, 0, 0, &a1, &b1, SIZE_MAX, scores, 1),
        flipdrop_othello_rollout_games(*state, 6, 0, 0, &a1, &h8, NULL, 1, games, results, 1),
        flipdrop_othello_rollout_games(*state, 8, 0, 0, &a1, &b1, &(uint8_t){2}, 1, games, NULL, 1),
        flipdrop_othello_plies(*state, 9, 0, NULL, NULL, NULL, 0),
        flipdrop_othello_perft(*state, 8, -1, FLIPDROP_PERFT_BIK, &a1, &b1, &out, 1),
        flipdrop_othello_perft(*state, 8, 1, (flipdrop_convention)3, &a1, &b1, &out, 1),
        flipdrop_othello_perft(*state, 8, 1, FLIPDROP_PERFT_BIK, &a1, &a1, &out, 1),
        flipdrop_othello_perft(*state, 6, 1, FLIPDROP_PERFT_BIK, &a1, &h8, &out, 1),
        flipdrop_engine_set_threads(*state, -1),
        flipdrop_engine_set_threads(*state, FLIPDROP_MAX_THREADS + 1),
    };
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        assert_int_equal(errors[i], FLIPDROP_ERROR_ARGUMENT);

    flipdrop_engine *engine;
    assert_int_equal(flipdrop_engine_new("sse9", &engine), FLIPDROP_ERROR_BACKEND);
    assert_null(engine);
}

static void empty_batches_need_no_arrays(void **state)
{
    uint64_t leaves = 1;
    assert_ok(flipdrop_othello_moves(*state, 8, NULL, NULL, NULL, 0));
    assert_ok(flipdrop_othello_replay(*state, 8, NULL, NULL, 0));
    assert_ok(flipdrop_othello_playout(*state, 8, 0, 5, NULL, NULL, 0));
    assert_ok(flipdrop_othello_rollout_scores(*state, 8, 0, 5, NULL, NULL, 9, NULL, 0));
    assert_ok(flipdrop_othello_rollout_scores(*state, 8, 0, 5, &(uint64_t){1}, &(uint64_t){2}, 0,
                                              NULL, 1));
    assert_ok(flipdrop_othello_rollout_games(*state, 8, 0, 5, &(uint64_t){1}, &(uint64_t){2}, NULL,
                                             9, NULL, NULL, 1));
    assert_ok(flipdrop_othello_plies(*state, 8, 0, NULL, NULL, NULL, 0));
    assert_ok(flipdrop_othello_perft(*state, 8, 5, FLIPDROP_PERFT_BIK, NULL, NULL, &leaves, 0));
    assert_int_equal(leaves, 0);
}

static void step_works_in_place(void **state)
{
    flipdrop_game start;
    assert_ok(flipdrop_othello_start(8, &start));
    uint64_t mover[] = {start.black, 1 << A1, 1 << B1, start.black};
    uint64_t opponent[] = {start.white, 1 << B1, 1 << A1, start.white};
    uint64_t legal[4];
    uint8_t squares[] = {D3, C1, FLIPDROP_PASS, FLIPDROP_PASS}, outcomes[4];
    assert_ok(flipdrop_othello_step(*state, 8, mover, opponent, squares, mover, opponent, legal,
                                    outcomes, 4));

    const uint8_t expected[] = {FLIPDROP_STEP_MOVED, FLIPDROP_STEP_FINISHED, FLIPDROP_STEP_MOVED,
                                FLIPDROP_STEP_ILLEGAL};
    assert_memory_equal(outcomes, expected, sizeof expected);
    assert_int_equal(mover[0], UINT64_C(1) << 36);
    assert_int_equal(opponent[1], 1 << A1 | 1 << B1 | 1 << C1);
    assert_int_equal(legal[2], 1 << C1);
    assert_int_equal(mover[3], start.black);
}

static void any_range_and_threads_give_the_same_games(void **state)
{
    /* The last start takes the games' numbers round through 0. */
    static const uint64_t firsts[] = {0, 61, UINT64_MAX - 100};
    for (int i = 0; i < 3; i++) {
        assert_ok(flipdrop_engine_set_threads(*state, 1));
        assert_ok(flipdrop_othello_playout(*state, 8, 7, firsts[i], games, results, GAMES));
        assert_ok(flipdrop_engine_set_threads(*state, 3));
        assert_ok(
            flipdrop_othello_playout(*state, 8, 7, firsts[i] + 9, other_games, NULL, GAMES - 9));
        assert_ok(flipdrop_othello_playout(*state, 8, 7, firsts[i], NULL, other_results, GAMES));
        assert_memory_equal(games + 9, other_games, (GAMES - 9) * sizeof *games);
        assert_memory_equal(results, other_results, sizeof results);
    }
}

enum { STARTS = 50, EACH = GAMES / STARTS };

typedef struct starts {
    uint64_t mover[STARTS], opponent[STARTS];
    uint8_t sides[STARTS];
} starts;

/* One after each number of plies. */
static starts starts_of_every_age(flipdrop_engine *engine)
{
    starts self;
    assert_ok(flipdrop_othello_playout(engine, 8, 3, 0, games, NULL, STARTS));
    for (int i = 0; i < STARTS; i++)
        games[i].length = (uint8_t)i;
    assert_ok(flipdrop_othello_replay(engine, 8, games, results, STARTS));
    for (int i = 0; i < STARTS; i++) {
        self.sides[i] = results[i].side;
        self.mover[i] = self.sides[i] ? results[i].white : results[i].black;
        self.opponent[i] = self.sides[i] ? results[i].black : results[i].white;
    }
    return self;
}

static void rollouts_agree_with_replay_and_with_their_parts(void **state)
{
    const uint64_t first = UINT64_MAX - 2000;
    starts from = starts_of_every_age(*state);
    assert_ok(flipdrop_engine_set_threads(*state, 3));
    assert_ok(flipdrop_othello_rollout_games(*state, 8, 7, first, from.mover, from.opponent,
                                             from.sides, EACH, games, results, STARTS));
    assert_ok(flipdrop_othello_rollout_scores(*state, 8, 7, first, from.mover, from.opponent, EACH,
                                              scores, STARTS));
    assert_ok(flipdrop_othello_replay(*state, 8, games, other_results, GAMES));
    assert_memory_equal(results, other_results, sizeof results);
    for (int i = 0; i < GAMES; i++) {
        int lead = __builtin_popcountll(results[i].black) - __builtin_popcountll(results[i].white);
        assert_int_equal(results[i].status, FLIPDROP_FINISHED);
        assert_int_equal(scores[i], from.sides[i / EACH] ? -lead : lead);
    }
    for (size_t i = 0; i < STARTS; i++)
        assert_ok(flipdrop_othello_rollout_games(*state, 8, 7, first + i * EACH, &from.mover[i],
                                                 &from.opponent[i], &from.sides[i], EACH,
                                                 other_games + i * EACH, NULL, 1));
    assert_memory_equal(games, other_games, sizeof games);
}

/* Pearson's statistic, as standard deviations from its mean. */
static double deviation(const long *counts, int bins)
{
    double total = 0, statistic = 0;
    for (int i = 0; i < bins; i++)
        total += (double)counts[i];
    for (int i = 0; i < bins; i++)
        statistic += pow((double)counts[i] - total / bins, 2) / (total / bins);
    return (statistic - (bins - 1)) / sqrt(2.0 * (bins - 1));
}

/* Counts the moves of `games` by how many were legal, and by their place among those. */
static void count_ranks(flipdrop_engine *engine, long ranks[65][64])
{
    static flipdrop_ply plies[GAMES * 70];
    assert_ok(flipdrop_othello_plies(engine, 8, 0, games, results, plies, GAMES));
    const flipdrop_ply *ply = plies;
    for (int game = 0; game < GAMES; game++)
        for (int i = 0; i < results[game].plies; i++, ply++) {
            uint64_t earlier = ply->legal & ((UINT64_C(1) << ply->move % 64) - 1);
            ranks[__builtin_popcountll(ply->legal)][__builtin_popcountll(earlier)]++;
        }
}

static void assert_fair(long ranks[65][64], int most_moves)
{
    for (int moves = 2; moves <= most_moves; moves++) {
        assert_true(ranks[moves][moves - 1] > 20);
        assert_true(deviation(ranks[moves], moves) < 5);
    }
}

static void each_legal_move_gets_its_fair_share(void **state)
{
    long ranks[65][64] = {{0}};
    for (uint64_t seed = 0; seed < 20; seed++) {
        assert_ok(flipdrop_othello_playout(*state, 8, seed, 0, games, results, GAMES));
        count_ranks(*state, ranks);
    }
    assert_fair(ranks, 20);
}

static void rollouts_are_uniform(void **state)
{
    long ranks[65][64] = {{0}};
    starts from = starts_of_every_age(*state);
    for (uint64_t seed = 0; seed < 5; seed++) {
        assert_ok(flipdrop_othello_rollout_games(*state, 8, seed, 0, from.mover, from.opponent,
                                                 from.sides, EACH, games, results, STARTS));
        count_ranks(*state, ranks);
    }
    assert_fair(ranks, 16);
}

static int opening_of(const flipdrop_game *game)
{
    return game->moves[0] / 8 - 2; /* the four first moves lie in rows 3 to 6 */
}

static void neighbouring_seeds_and_ranges_are_unrelated(void **state)
{
    static const uint64_t neighbours[][2] = {{1, 0}, {0, 1}, {0, 64}, {0, 4096}, {1, 64}};
    assert_ok(flipdrop_othello_playout(*state, 8, 0, 0, games, NULL, GAMES));
    for (size_t n = 0; n < sizeof neighbours / sizeof *neighbours; n++) {
        assert_ok(flipdrop_othello_playout(*state, 8, neighbours[n][0], neighbours[n][1],
                                           other_games, NULL, GAMES));
        long pairs[16] = {0};
        for (int i = 0; i < GAMES; i++)
            pairs[4 * opening_of(&games[i]) + opening_of(&other_games[i])]++;
        assert_true(deviation(pairs, 16) < 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perft_is_exact_with_any_table_and_threads),
        cmocka_unit_test(threads_that_share_a_table_count_finished_games_once),
        cmocka_unit_test(perft_deeper_than_the_game_counts_its_endings),
        cmocka_unit_test(counts_that_overflow_are_errors),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(empty_batches_need_no_arrays),
        cmocka_unit_test(step_works_in_place),
        cmocka_unit_test(any_range_and_threads_give_the_same_games),
        cmocka_unit_test(each_legal_move_gets_its_fair_share),
        cmocka_unit_test(rollouts_agree_with_replay_and_with_their_parts),
        cmocka_unit_test(rollouts_are_uniform),
        cmocka_unit_test(neighbouring_seeds_and_ranges_are_unrelated),
    };
    return run_on_each_backend(tests, sizeof tests / sizeof *tests) != 0;
}
