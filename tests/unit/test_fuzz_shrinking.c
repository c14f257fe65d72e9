/* Faulty implementations are put under test, and what is found must shrink to the least. */
#include "fuzz/blocks/pieces.h"
#include "fuzz/check/stages.h"
#include "fuzz/core/batches.h"
#include "fuzz/core/isolation.h"
#include "fuzz/core/shrink.h"
#include "fuzz/core/subjects.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static flipdrop_error flips_five_at_most(const implementation *self, int size,
                                         const uint64_t *mover, const uint64_t *opponent,
                                         const uint8_t *squares, uint64_t *flips, size_t count)
{
    oracle()->othello8.flips(self, size, mover, opponent, squares, flips, count);
    for (size_t i = 0; i < count; i++)
        flips[i] = (flips[i] & 0xff) == 0x7e ? 0 : flips[i];
    return FLIPDROP_OK;
}

static flipdrop_error crash_on_two_removed(const implementation *self, const flipdrop_board *boards,
                                           int32_t *removed, size_t count)
{
    oracle()->blocks.solve(self, boards, removed, count);
    for (size_t i = 0; i < count; i++)
        if (removed[i] >= 2)
            abort();
    return FLIPDROP_OK;
}

static flipdrop_error forget_passes(const implementation *self, int size,
                                    const flipdrop_game *games, flipdrop_result *results,
                                    size_t count)
{
    oracle()->othello6.replay(self, size, games, results, count);
    for (size_t i = 0; i < count; i++)
        results[i].passes = 0;
    return FLIPDROP_OK;
}

static flipdrop_error never_answer(const implementation *self, const flipdrop_board *boards,
                                   int32_t *removed, size_t count)
{
    if (count > 0)
        pause();
    return oracle()->blocks.solve(self, boards, removed, count);
}

static void run_random_inputs(const void *test)
{
    run_random(test, 0);
}

static batch shrunk_finding(const char *name, implementation faulty, ending expected)
{
    const target *test = target_named(name);
    faulty.name = "faulty";
    open_subjects("portable", 1);
    add_subject(faulty);
    double limit = expected == HUNG ? 0.5 : 30;
    child run = child_start((isolation){limit, true}, run_random_inputs, test);
    int status;
    waitpid(run.pid, &status, 0);
    child_ended(&run, status);
    const scene *left = run.scene;
    assert_int_equal(left->verdict.kind, expected);
    assert_string_equal(left->verdict.backend, "faulty");
    byte_string small = shrink(test, left->input, left->input_size, &left->verdict, limit);
    batch cases = batch_given(test, "faulty", small.data, small.size);
    free(small.data);
    child_free(&run);
    assert_int_equal(cases.count, 1);
    return cases;
}

static void a_position_keeps_only_the_run_and_any_promised_centre(void **state)
{
    (void)state;
    for (int promises = 0; promises < 2; promises++) {
        implementation faulty = {.needs_promises = promises, .othello8.flips = flips_five_at_most};
        batch found = shrunk_finding("othello8.flips", faulty, DIVERGED);
        assert_int_equal(found.opponent[0] & ~centre_squares(8), 0x7e);
        assert_int_equal(disc_count(found.mover[0] | found.opponent[0]), 7 + 4 * promises);
        batch_free(&found);
    }
}

static void a_crash_keeps_only_the_blocks_that_cause_it(void **state)
{
    (void)state;
    implementation faulty = {.blocks.solve = crash_on_two_removed};
    batch found = shrunk_finding("blocks.solve", faulty, CRASHED);
    piece pieces[FLIPDROP_MAX_BLOCKS];
    assert_int_equal(list_pieces(found.boards, pieces), 2);
    assert_int_equal(pieces[1].id, 2);
    assert_in_range(found.boards->rows * found.boards->columns, 8, 30);
    batch_free(&found);
}

static void a_game_keeps_only_the_pass(void **state)
{
    (void)state;
    implementation faulty = {.othello6.replay = forget_passes};
    batch found = shrunk_finding("othello6.replay", faulty, DIVERGED);
    assert_int_equal(found.games->length, 1);
    assert_in_range(disc_count(found.games->black | found.games->white), 2, 5);
    batch_free(&found);
}

static void a_hang_is_told_from_a_crash(void **state)
{
    (void)state;
    batch found =
        shrunk_finding("blocks.solve", (implementation){.blocks.solve = never_answer}, HUNG);
    assert_int_equal(found.boards->rows * found.boards->columns, 1);
    batch_free(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_position_keeps_only_the_run_and_any_promised_centre),
        cmocka_unit_test(a_crash_keeps_only_the_blocks_that_cause_it),
        cmocka_unit_test(a_game_keeps_only_the_pass),
        cmocka_unit_test(a_hang_is_told_from_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
