/* Faulty implementations are put under test, and what is found must shrink to the least. */
#include "fuzz/blocks/pieces.h"
#include "fuzz/core/isolation.h"
#include "fuzz/core/shrink.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/trial.h"
#include "fuzz/othello/squares.h"
#include "fuzz/registry.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static flipdrop_error flips_five_at_most(UNUSED void *context, const batch *in, answer *out)
{
    uint64_t *flips = out->values[0];
    run_operation(&reference, in, out);
    for (size_t i = 0; i < in->count; i++)
        flips[i] = (flips[i] & 0xff) == 0x7e ? 0 : flips[i];
    return FLIPDROP_OK;
}

static flipdrop_error crash_on_two_removed(UNUSED void *context, const batch *in, answer *out)
{
    run_operation(&reference, in, out);
    for (size_t i = 0; i < in->count; i++)
        if (((int32_t *)out->values[0])[i] >= 2)
            abort();
    return FLIPDROP_OK;
}

static flipdrop_error forget_passes(UNUSED void *context, const batch *in, answer *out)
{
    run_operation(&reference, in, out);
    for (size_t i = 0; i < in->count; i++)
        ((flipdrop_result *)out->values[0])[i].passes = 0;
    return FLIPDROP_OK;
}

static flipdrop_error wrong_in_two_ways(UNUSED void *context, const batch *in, answer *out)
{
    flipdrop_result *results = out->values[0];
    run_operation(&reference, in, out);
    for (size_t i = 0; i < in->count; i++) {
        results[i].plies += GAMES(in)[i].length > 0;
        results[i].passes += in->count == 1 && GAMES(in)[i].length == 0;
    }
    return FLIPDROP_OK;
}

/* Only from the second game of a position on, so that the fault needs `each`. */
static flipdrop_error misscore_second_games(UNUSED void *context, const batch *in, answer *out)
{
    run_operation(&reference, in, out);
    for (size_t i = 0; i < out->count; i++)
        ((int8_t *)out->values[0])[i] ^= i % in->options[EACH] > 0;
    return FLIPDROP_OK;
}

static flipdrop_error forget_whites_passes(UNUSED void *context, const batch *in, answer *out)
{
    run_operation(&reference, in, out);
    for (size_t i = 0; i < out->count; i++)
        if (SIDES(in)[case_of_value(in, i)] == FLIPDROP_WHITE)
            ((flipdrop_result *)out->values[1])[i].passes = 0;
    return FLIPDROP_OK;
}

static int *calls; /* shared with the children */

static flipdrop_error forget_passes_of_three(UNUSED void *context, const batch *in, answer *out)
{
    ++*calls;
    return in->count >= 3 ? forget_passes(NULL, in, out) : run_operation(&reference, in, out);
}

static flipdrop_error never_answer(UNUSED void *context, const batch *in, answer *out)
{
    if (in->count > 0)
        pause();
    return run_operation(&reference, in, out);
}

static void run_random_inputs(const void *context, UNUSED scene *own)
{
    const target *test = context;
    byte_source random = source_of_seed(0);
    for (int i = 0; i < test->kind->random_inputs; i++) {
        byte_string input = trial_draw(test->kind, &random, false);
        run_input(test, input.data, input.size);
        free(input.data);
    }
}

static batch shrunk_batch(const target *test,
                          flipdrop_error faulty(void *, const batch *, answer *), ending expected)
{
    static offer offers[2];
    offers[0] = (offer){"faulty", test->name, .call.function = faulty};
    if (subject_count() == 0)
        add_subject((implementation){"faulty", .offers = offers});
    isolation rules = {.time_limit = expected == HUNG ? 0.2 : 30};
    child *run = start_isolated(rules, run_random_inputs, test);
    child_wait(run);
    const scene *left = scene_of(run);
    assert_int_equal(left->verdict.kind, expected);
    assert_string_equal(left->verdict.backend, "faulty");
    byte_string small = shrink(
        &(finding){test, left->verdict, left->input, .size = left->input_size}, rules, false);
    batch cases = batch_given(test, "faulty", small.data, small.size);
    free(small.data);
    child_free(run);
    return cases;
}

static batch shrunk_finding(const char *name,
                            flipdrop_error faulty(void *, const batch *, answer *), ending expected)
{
    batch cases = shrunk_batch(target_named(name), faulty, expected);
    assert_int_equal(cases.count, 1);
    return cases;
}

static void a_position_keeps_only_the_run_and_the_promised_centre(void **state)
{
    (void)state;
    batch found = shrunk_finding("othello8.flips", flips_five_at_most, DIVERGED);
    assert_int_equal(OPPONENTS(&found)[0] & ~centre_squares(8), 0x7e);
    assert_int_equal(disc_count(MOVERS(&found)[0] | OPPONENTS(&found)[0]), 7 + 4);
    batch_free(&found);
}

static void a_crash_keeps_only_the_blocks_that_cause_it(void **state)
{
    (void)state;
    batch found = shrunk_finding("blocks.solve", crash_on_two_removed, CRASHED);
    piece pieces[FLIPDROP_MAX_BLOCKS];
    assert_int_equal(list_pieces(BOARDS(&found), pieces), 2);
    assert_int_equal(pieces[1].id, 2);
    assert_in_range(BOARDS(&found)->rows * BOARDS(&found)->columns, 16, 36);
    batch_free(&found);
}

static void a_game_keeps_only_the_pass(void **state)
{
    (void)state;
    batch found = shrunk_finding("othello6.replay", forget_passes, DIVERGED);
    assert_int_equal(GAMES(&found)->length, 1);
    assert_in_range(disc_count(GAMES(&found)->black | GAMES(&found)->white), 4, 12);
    batch_free(&found);
}

static void rollouts_keep_only_the_games_and_the_side_that_the_fault_needs(void **state)
{
    (void)state;
    batch found = shrunk_finding("othello6.rollout_scores", misscore_second_games, DIVERGED);
    assert_int_equal(found.options[EACH], 2);
    assert_int_equal(found.first, 0);
    assert_int_equal(SIDES(&found)[0], FLIPDROP_BLACK);
    assert_int_equal(MOVERS(&found)[0] | OPPONENTS(&found)[0], centre_squares(6));
    batch_free(&found);

    found = shrunk_finding("othello6.rollout_games", forget_whites_passes, DIVERGED);
    assert_int_equal(found.options[EACH], 1);
    assert_int_equal(SIDES(&found)[0], FLIPDROP_WHITE);
    assert_in_range(disc_count(MOVERS(&found)[0] | OPPONENTS(&found)[0]), 4, 12);
    batch_free(&found);
}

/* Without its topic, this fault would shrink into the other, which needs no moves. */
static void a_fault_does_not_slide_into_another(void **state)
{
    (void)state;
    batch found = shrunk_finding("othello6.replay", wrong_in_two_ways, DIVERGED);
    assert_int_equal(GAMES(&found)->length, 1);
    batch_free(&found);
}

static void shrinking_ends_when_the_other_games_are_blank(void **state)
{
    (void)state;
    /* Like the engine, this subject takes any game, and so its games may be made blank. */
    target test = *target_named("othello6.replay");
    operation replay = *test.operation;
    input_kind any_games = *replay.input;
    any_games.is_promised = NULL;
    replay.input = &any_games;
    test.operation = &replay;
    calls = mmap(NULL, sizeof *calls, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    batch found = shrunk_batch(&test, forget_passes_of_three, DIVERGED);
    assert_int_equal(found.count, 3);
    assert_int_equal(GAMES(&found)[0].length + GAMES(&found)[1].length + GAMES(&found)[2].length,
                     1);
    assert_in_range(*calls, 1, 1500);
    batch_free(&found);
}

static void a_hang_is_told_from_a_crash(void **state)
{
    (void)state;
    batch found = shrunk_finding("blocks.solve", never_answer, HUNG);
    assert_int_equal(BOARDS(&found)->rows * BOARDS(&found)->columns,
                     CONTEST_LEAST_SIDE * CONTEST_LEAST_SIDE);
    batch_free(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_position_keeps_only_the_run_and_the_promised_centre),
        cmocka_unit_test(a_crash_keeps_only_the_blocks_that_cause_it),
        cmocka_unit_test(a_game_keeps_only_the_pass),
        cmocka_unit_test(rollouts_keep_only_the_games_and_the_side_that_the_fault_needs),
        cmocka_unit_test(a_fault_does_not_slide_into_another),
        cmocka_unit_test(shrinking_ends_when_the_other_games_are_blank),
        cmocka_unit_test(a_hang_is_told_from_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
