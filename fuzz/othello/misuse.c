/* Arguments that break the library's rules must be refused, or do no harm. */
#include "fuzz/core/differential.h"
#include "fuzz/othello/hooks.h"

enum { LANES = 11 };

/* Every other position is sound, and its answer must not suffer from its neighbours. */
static void give_bad_positions(const implementation *rules, const operation *op, byte_source in)
{
    batch input = batch_new(op, 1 + take_byte(&in) % LANES);
    bool all_sound = true;
    for (size_t i = 0; i < input.count; i++) {
        uint64_t mover = take_number(&in, 8), opponent = take_number(&in, 8);
        uint64_t board = whole_board(op->size);
        set_position(&input, i,
                     i % 2 ? (sides){mover & board, opponent & board & ~mover}
                           : (sides){mover, opponent});
        all_sound &= i % 2 || !((mover & opponent) | ((mover | opponent) & ~board));
        if (SQUARES(&input))
            SQUARES(&input)[i] = take_byte(&in) % 72;
    }
    bool checks_positions = op->input == &trees_kind;
    input.options[DEPTH] = checks_positions;
    answer actual = answer_new(&input, SUBJECT_JUNK);
    expect_error(op->name, checks_positions && !all_sound ? FLIPDROP_ERROR_ARGUMENT : FLIPDROP_OK,
                 run_operation(rules, &input, &actual));
    if (!op->is_summed && input.count > 1) {
        batch second = batch_slice(&input, 1, 1);
        answer expected = ask(&reference, &second, ORACLE_JUNK);
        EACH_OUTPUT (output, op)
            expect_value(op->name, op->outputs[output].type, expected.values[output],
                         answer_value(&actual, output, 1));
        answer_free(&expected);
        batch_free(&second);
    }
    answer_free(&actual);
    batch_free(&input);
}

/* One bad position or side, anywhere in the batch, has the whole call refused. */
static void give_bad_start(const implementation *rules, const operation *op, byte_source in)
{
    enum { OVERLAP, OFF_BOARD, NO_SIDE, FAULTS };
    size_t count = 1 + take_byte(&in) % LANES;
    batch input = batch_new(op, count);
    input.options[EACH] = take_byte(&in) % 3;
    for (size_t i = 0; i < count; i++)
        set_position(&input, i, opening_position(op->size));
    size_t at = take_byte(&in) % count;
    int fault = take_byte(&in) % FAULTS, value = take_byte(&in);
    uint64_t disc = square_bit(value % 64), outside = ~whole_board(op->size);
    if (fault == NO_SIDE && op->outputs[0].type == &game_type)
        SIDES(&input)[at] = (uint8_t)(2 + value % 254);
    else if (fault == OFF_BOARD && outside)
        (value & 64 ? MOVERS(&input) : OPPONENTS(&input))[at] |=
            square_bit(nth_square(outside, (unsigned)value));
    else
        set_position(&input, at, (sides){MOVERS(&input)[at] | disc, OPPONENTS(&input)[at] | disc});
    answer actual = answer_new(&input, SUBJECT_JUNK);
    expect_error(op->name, FLIPDROP_ERROR_ARGUMENT, run_operation(rules, &input, &actual));
    answer_free(&actual);
    batch_free(&input);
}

/* Results that do not fit their games may garble the plies, but not overrun them. */
static void give_bad_results(const implementation *rules, const operation *op, byte_source in)
{
    batch input = batch_new(op, 1 + take_byte(&in) % 3);
    expect_error("playout", FLIPDROP_OK,
                 othello_playout(&reference, op->size, take_byte(&in), 0, GAMES(&input),
                                 RESULTS(&input), 1));
    for (size_t i = input.count; i-- > 0;) {
        GAMES(&input)[i] = GAMES(&input)[0];
        GAMES(&input)[i].moves[take_byte(&in) % 64] = take_byte(&in);
        GAMES(&input)[i].length ^= take_byte(&in);
        RESULTS(&input)[i].played ^= take_byte(&in);
        RESULTS(&input)[i].plies ^= take_byte(&in);
    }
    answer actual = answer_new(&input, 0);
    run_operation(rules, &input, &actual);
    answer_free(&actual);
    batch_free(&input);
}

static void give_bad_size(flipdrop_engine *engine, byte_source in)
{
    int size = take_byte(&in) - 1;
    flipdrop_error expected = size == 6 || size == 8 ? FLIPDROP_OK : FLIPDROP_ERROR_ARGUMENT;
    flipdrop_game game;
    uint64_t leaves;
    expect_error("start", expected, flipdrop_othello_start(size, &game));
    expect_error("moves", expected, flipdrop_othello_moves(engine, size, NULL, NULL, NULL, 0));
    expect_error("flips", expected,
                 flipdrop_othello_flips(engine, size, NULL, NULL, NULL, NULL, 0));
    expect_error("step", expected,
                 flipdrop_othello_step(engine, size, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0));
    expect_error("replay", expected, flipdrop_othello_replay(engine, size, NULL, NULL, 0));
    expect_error("playout", expected, flipdrop_othello_playout(engine, size, 0, 0, NULL, NULL, 0));
    expect_error("rollout_scores", expected,
                 flipdrop_othello_rollout_scores(engine, size, 0, 0, NULL, NULL, 1, NULL, 0));
    expect_error(
        "rollout_games", expected,
        flipdrop_othello_rollout_games(engine, size, 0, 0, NULL, NULL, NULL, 1, NULL, NULL, 0));
    expect_error("plies", expected, flipdrop_othello_plies(engine, size, 0, NULL, NULL, NULL, 0));
    expect_error(
        "perft", expected,
        flipdrop_othello_perft(engine, size, 1, FLIPDROP_PERFT_BIK, NULL, NULL, &leaves, 0));
    expect_error("perft", FLIPDROP_ERROR_ARGUMENT,
                 flipdrop_othello_perft(engine, 8, -1, FLIPDROP_PERFT_BIK, NULL, NULL, &leaves, 0));
}

void misuse_othello(const implementation *rules, byte_source in)
{
    const operation *op;
    for (size_t i = 0; (op = othello_operation_at(i)); i++) {
        if (op->input == &positions_kind || op->input == &moves_kind || op->input == &trees_kind)
            give_bad_positions(rules, op, in);
        else if (op->input == &played_games_kind)
            give_bad_results(rules, op, in);
        else if (op->input == &starts_kind)
            give_bad_start(rules, op, in);
    }
    give_bad_size(rules->engine, in);
}
