#include "fuzz/blocks/pieces.h"
#include "fuzz/core/features.h"
#include "fuzz/core/trial.h"
#include "fuzz/othello/squares.h"
#include "fuzz/registry.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { DRAWS = 40 };

static trial draw_trial(const target *test, byte_source *random)
{
    byte_string bytes = trial_draw(test->kind, random, false);
    trial drawn = trial_decode(test, bytes.data, bytes.size);
    free(bytes.data);
    return drawn;
}

static void every_batch_survives_encoding(void **state)
{
    (void)state;
    byte_source random = source_of_seed(1);
    for (size_t i = 0; target_at(i)->is_differential; i++)
        for (int draw = 0; draw < DRAWS; draw++) {
            trial drawn = draw_trial(target_at(i), &random);
            byte_string bytes = trial_encode(target_at(i)->kind, &drawn.input);
            trial again = trial_decode(target_at(i), bytes.data, bytes.size);
            /* Spelling filler out can cost a perft some depth, but none of its roots. */
            assert_true(again.input.options[DEPTH] <= drawn.input.options[DEPTH]);
            again.input.options[DEPTH] = drawn.input.options[DEPTH];
            assert_int_equal(batch_digest(&again.input), batch_digest(&drawn.input));
            trial_free(&again);
            free(bytes.data);
            trial_free(&drawn);
        }
}

/* If this fails, stored corpora and findings have changed their meaning. */
static void the_encoding_is_frozen(void **state)
{
    (void)state;
    static const struct {
        const char *operation;
        uint64_t digest;
    } pinned[] = {
        {"othello6.moves", 0xde371ac7148c1ed9},         {"othello8.step", 0xca76488f432ee609},
        {"othello6.replay", 0x59360cc481044e1a},        {"othello8.playout", 0x19cfa2ee041bf36d},
        {"othello8.plies", 0xc194f075f0948e4c},         {"othello8.perft", 0xd4c14273a6273b9d},
        {"blocks.solve", 0x2c837cf6521cfbff},           {"blocks.validate", 0x8a75aeb401026584},
        {"othello8.rollout_games", 0x82cb30b88a971d00},
    };
    for (size_t i = 0; i < sizeof pinned / sizeof *pinned; i++) {
        byte_source random = source_of_seed(2);
        uint64_t digest = 0;
        for (int draw = 0; draw < DRAWS; draw++) {
            const target *test = target_named(pinned[i].operation);
            trial drawn = draw_trial(test, &random);
            byte_string spelt = trial_encode(test->kind, &drawn.input);
            for (size_t at = 0; at < spelt.size; at++)
                digest = digest * 1099511628211 + spelt.data[at];
            free(spelt.data);
            trial_free(&drawn);
        }
        assert_int_equal(digest, pinned[i].digest);
    }
}

static void assert_promises_kept(const batch *cases, size_t index)
{
    int size = cases->operation->size;
    if (size) {
        uint64_t discs = MOVERS(cases)[index] | OPPONENTS(cases)[index];
        assert_int_equal(discs & centre_squares(size), centre_squares(size));
        assert_true(is_on_board(size, SQUARES(cases)[index]));
        assert_false(discs & square_bit(SQUARES(cases)[index]));
        return;
    }
    const flipdrop_board *board = &BOARDS(cases)[index];
    piece pieces[FLIPDROP_MAX_BLOCKS];
    assert_int_equal(board->rows, board->columns);
    assert_in_range(board->rows, 4, 50);
    for (int i = list_pieces(board, pieces); i-- > 0;) {
        assert_in_range(pieces[i].id, 1, 200);
        assert_int_not_equal(pieces[i].shape, NO_SHAPE);
    }
}

static void candidates_get_only_what_they_are_promised(void **state)
{
    (void)state;
    const char *const names[] = {"othello6.flips", "othello8.flips", "blocks.validate"};
    byte_source random = source_of_seed(3);
    size_t kept = 0;
    for (int draw = 0; draw < 3 * DRAWS; draw++) {
        const target *test = target_named(names[draw % 3]);
        trial drawn = draw_trial(test, &random);
        trial_keep_promises(test->kind, &drawn);
        for (size_t i = 0; i < drawn.input.count; i++)
            assert_promises_kept(&drawn.input, i);
        uint64_t once = batch_digest(&drawn.input);
        trial_keep_promises(test->kind, &drawn);
        assert_int_equal(batch_digest(&drawn.input), once);
        kept += drawn.input.count;
        trial_free(&drawn);
    }
    assert_true(kept > 1000);
}

/* The thresholds between a kernel's forms may move, so every octave must have its share. */
static void bulk_games_are_spread_over_all_lengths_and_tails(void **state)
{
    (void)state;
    const case_kind *kind = target_named("othello8.replay")->kind;
    randomness random = random_start(0, "lengths", 0);
    size_t by_octave[12] = {0}, lone_tails = 0;
    for (size_t games = 0, length; games < kind->bulk_cases; games += length) {
        length = kind->draw_length(&random, kind->bulk_length);
        assert_in_range(length, 1, kind->bulk_length);
        by_octave[magnitude(length)] += length;
        lone_tails += length > 256 && length % 64 >= 1 && length % 64 <= 3;
    }
    for (int octave = 1; octave <= 10; octave++)
        assert_true(by_octave[octave] > kind->bulk_cases / 100);
    assert_true(lone_tails > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_batch_survives_encoding),
        cmocka_unit_test(the_encoding_is_frozen),
        cmocka_unit_test(bulk_games_are_spread_over_all_lengths_and_tails),
        cmocka_unit_test(candidates_get_only_what_they_are_promised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
