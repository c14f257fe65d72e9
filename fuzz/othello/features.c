#include "fuzz/core/features.h"
#include "fuzz/othello/hooks.h"

/* Cases past these earn nothing, which keeps inputs short and quick. */
enum { NOTED_POSITIONS = 16, NOTED_GAMES = 2 };

static int run_length(int size, sides position, int square, int direction)
{
    int run = 0;
    square = next_square(size, square, direction);
    for (; square != NO_SQUARE && position.opponent & square_bit(square); run++)
        square = next_square(size, square, direction);
    return square != NO_SQUARE && position.mover & square_bit(square) ? run : 0;
}

static void note_move(int size, sides position, int square)
{
    unsigned flips = 0, directions = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int run = run_length(size, position, square, direction);
        if (run > 0)
            note_feature("run", (unsigned)((run * DIRECTIONS + direction) * 64 + square));
        flips += (unsigned)run;
        directions += run > 0;
    }
    note_feature("flips", flips);
    note_feature("directions", directions);
}

static void note_position(int size, sides position)
{
    uint64_t legal = legal_moves(size, position), replies = legal_moves(size, swapped(position));
    note_feature("moves", (unsigned)disc_count(legal));
    note_feature("replies", (unsigned)disc_count(replies));
    note_feature("stuck", 2U * !legal + !replies);
    note_feature("discs", (unsigned)disc_count(position.mover | position.opponent));
}

static void note_all_moves(const batch *cases, size_t index)
{
    int size = size_of(cases);
    sides position = position_at(cases, index);
    for (uint64_t rest = legal_moves(size, position); rest; rest &= rest - 1)
        note_move(size, position, __builtin_ctzll(rest));
}

static void note_played_move(const batch *cases, size_t index)
{
    int size = size_of(cases), move = SQUARES(cases)[index];
    sides position = position_at(cases, index);
    uint64_t discs = position.mover | position.opponent;
    bool is_open = is_on_board(size, move) && !(discs & square_bit(move));
    note_feature("move", 2U * (unsigned)(move <= FLIPDROP_PASS ? move : 65 + move / 64) + is_open);
    if (is_open)
        note_move(size, position, move);
}

static void note_game(int size, const flipdrop_game *game, const flipdrop_result *result)
{
    unsigned kind = (game->names_sides != 0) + 2U * (game->side != 0);
    note_feature("fault", (kind * 8 + result->fault) * 4 + result->status);
    note_feature("fault at", result->fault ? result->played : 0);
    note_feature("passes", result->passes);
    note_feature("plies", result->plies);
    note_feature("written", result->played);
    note_feature("lead",
                 (unsigned)(64 + disc_count(result->black) - disc_count(result->white)) / 4);
    note_feature("last pass", 2U * (result->legal == 0) + (result->status == FLIPDROP_FINISHED));

    flipdrop_ply plies[UINT8_MAX];
    if (othello_plies(othello_walker(), size, 0, game, result, plies, 1) != FLIPDROP_OK)
        return;
    for (const flipdrop_ply *ply = plies; ply < plies + result->plies; ply++) {
        note_feature("moves", (unsigned)disc_count(ply->legal));
        if (ply->move == FLIPDROP_PASS)
            note_feature("pass at", ply->ply);
        else
            note_move(size, (sides){ply->mover, ply->opponent}, ply->move);
    }
}

/* A table can confuse only positions that are alike, and only in a tree deep enough. */
static void note_likeness(const batch *roots, size_t index)
{
    unsigned depth = roots->options[DEPTH] < 5 ? (unsigned)roots->options[DEPTH] : 5;
    for (size_t other = 0; other < index && roots->options[TABLE_BYTES] > 0; other++) {
        unsigned alike = (MOVERS(roots)[other] == MOVERS(roots)[index]) +
                         2U * (OPPONENTS(roots)[other] == OPPONENTS(roots)[index]);
        if (alike == 1 || alike == 2)
            note_feature("alike", (magnitude(roots->options[TABLE_BYTES]) * 6 + depth) * 2 + alike);
    }
}

static void note_positions(const trial *test, void (*note_more)(const batch *cases, size_t index))
{
    for (size_t i = 0; i < test->explicit_count && i < NOTED_POSITIONS; i++) {
        note_position(size_of(&test->distinct), position_at(&test->distinct, i));
        note_more(&test->distinct, i);
    }
}

void reward_positions(const trial *test, UNUSED const answer *expected)
{
    note_positions(test, has_squares(&test->distinct) ? note_played_move : note_all_moves);
}

void reward_trees(const trial *test, UNUSED const answer *expected)
{
    const uint64_t *options = test->input.options;
    note_feature("tree",
                 (unsigned)(options[DEPTH] * 3 + options[CONVENTION]) * 2 + !options[TABLE_BYTES]);
    note_feature("table", magnitude(options[TABLE_BYTES]));
    note_positions(test, note_likeness);
}

/* The engine's form depends on a batch's length, and on what is left after whole groups. */
static void note_length(const batch *cases)
{
    size_t games = cases_counted(cases);
    note_feature("games", games < 4 ? (unsigned)games : 1 + magnitude(games));
    note_feature("last games", games > 64 ? magnitude(games % 64) : 0);
}

void reward_games(const trial *test, UNUSED const answer *expected)
{
    const batch *cases = &test->distinct;
    note_feature("first", (unsigned)(cases->first % 64));
    note_length(&test->input);
    for (size_t i = 0; i < test->explicit_count && i < NOTED_GAMES; i++) {
        flipdrop_result result = result_of(size_of(cases), &GAMES(cases)[i]);
        note_game(size_of(cases), &GAMES(cases)[i], &result);
    }
}

void reward_playouts(const trial *test, const answer *expected)
{
    note_feature("first", (unsigned)(test->input.first % 64));
    note_length(&test->input);
    if (expected && expected->count > 0)
        note_game(size_of(&test->input), expected->values[0], expected->values[1]);
}

static void note_start(const batch *cases, size_t index)
{
    flipdrop_game game;
    flipdrop_result end;
    if (othello_rollout_games(othello_walker(), size_of(cases), cases->seed, cases->first,
                              &MOVERS(cases)[index], &OPPONENTS(cases)[index], &SIDES(cases)[index],
                              1, &game, &end, 1) != FLIPDROP_OK)
        return;
    note_feature("ending", (end.plies * 2U + (end.passes > 0)) * 2 + game.side);
    note_feature("lead", (unsigned)(64 + disc_count(end.black) - disc_count(end.white)) / 4);
}

void reward_rollouts(const trial *test, UNUSED const answer *expected)
{
    const batch *cases = &test->input;
    note_feature("first", (unsigned)(cases->first % 64));
    note_feature("wraps", number_at(cases, cases->count) < cases->first);
    note_feature("each", 2 * magnitude(cases->options[EACH]) + (cases->count > 1));
    note_length(cases);
    for (size_t i = 0; i < test->explicit_count && i < NOTED_GAMES; i++) {
        note_position(size_of(cases), position_at(&test->distinct, i));
        note_start(&test->distinct, i);
    }
}
