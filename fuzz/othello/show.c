/* The cases of a finding, for people and for programs. */
#include "formats/write.h"
#include "fuzz/core/records.h"
#include "fuzz/core/subjects.h"
#include "fuzz/othello/hooks.h"
#include "ops/othello/text.h"
#include "program/program.h"

#include <inttypes.h>
#include <string.h>

/* With several games from it, just the position. */
static flipdrop_game rollout_at(const batch *cases, size_t index)
{
    flipdrop_game game;
    fail_on_error(othello_rollout_games(
        &reference, size_of(cases), cases->seed, number_at(cases, index), &MOVERS(cases)[index],
        &OPPONENTS(cases)[index], &SIDES(cases)[index], 1, &game, NULL, 1));
    if (cases->options[EACH] != 1)
        game.length = 0;
    return game;
}

/* Any case as a game. A mover with no colour is Black. */
static flipdrop_game game_at(const batch *cases, size_t index)
{
    flipdrop_game game = {0};
    if (has_games(cases))
        return GAMES(cases)[index];
    if (cases->operation->input == &starts_kind)
        return rollout_at(cases, index);
    if (cases->operation->input == &seed_kind) {
        fail_on_error(othello_playout(&reference, size_of(cases), cases->seed, cases->first + index,
                                      &game, NULL, 1));
        return game;
    }
    game.black = MOVERS(cases)[index];
    game.white = OPPONENTS(cases)[index];
    game.length = SQUARES(cases) != NULL;
    game.moves[0] = SQUARES(cases) ? SQUARES(cases)[index] : 0;
    return game;
}

static int move_at(const flipdrop_game *game, int index)
{
    return game->moves[index] & (game->names_sides ? FLIPDROP_BY_WHITE - 1 : UINT8_MAX);
}

static int first_square(int size, const flipdrop_game *game)
{
    return game->length > 0 && is_on_board(size, move_at(game, 0)) ? move_at(game, 0) : NO_SQUARE;
}

static void draw_case(FILE *out, const batch *cases, size_t index)
{
    flipdrop_game game = game_at(cases, index);
    int first = first_square(size_of(cases), &game);
    draw_position(out, size_of(cases), game.black, game.white, 0,
                  first == NO_SQUARE ? 0 : square_bit(first));
    fprintf(out, "%s to move%s", game.side ? "O" : "X", game.length ? ":" : "");
    for (int i = 0; i < game.length && i < FLIPDROP_MAX_MOVES; i++) {
        fputs(!game.names_sides ? " " : game.moves[i] & FLIPDROP_BY_WHITE ? " O:" : " X:", out);
        print_move(out, (uint64_t)move_at(&game, i));
    }
    fprintf(out, "\nX 0x%016" PRIx64 ", O 0x%016" PRIx64, game.black, game.white);
    if (has_squares(cases))
        fprintf(out, ", square %d", game.moves[0]);
    fputc('\n', out);
}

/* The call of a candidate's own function, for a debugger. */
static void print_call(FILE *out, const batch *cases, const verdict *found)
{
    const operation *op = cases->operation;
    const implementation *rules = subject_at(subject_index(found->backend));
    const offer *made = rules ? offer_of(rules, op) : NULL;
    if (made && !made->is_derived) {
        fprintf(out, "candidate_othello%d_%s(0x%016" PRIx64 ", 0x%016" PRIx64, op->size,
                strchr(op->name, '.') + 1, MOVERS(cases)[found->culprit],
                OPPONENTS(cases)[found->culprit]);
        fprintf(out, SQUARES(cases) ? ", %d)\n" : ")\n",
                SQUARES(cases) ? SQUARES(cases)[found->culprit] : 0);
    }
}

void draw_game(FILE *out, const batch *cases, const verdict *found)
{
    draw_case(out, cases, found->culprit);
    if (found->kind == DIVERGED && cases->operation->outputs[0].type == &squares_type &&
        !cases->operation->outputs[1].name)
        fprintf(out, "expected 0x%016" PRIx64 ", got 0x%016" PRIx64 "\n", found->expected,
                found->actual);
    print_call(out, cases, found);
}

/* The leaves are summed over the roots, so any of them may be at fault. */
void draw_trees(FILE *out, const batch *cases, UNUSED const verdict *found)
{
    static const char *const conventions[] = {"bik", "edax", "free-pass"};
    enum { SHOWN_ROOTS = 3 };
    fprintf(out, "depth %d, convention %s, a table of %" PRIu64 " bytes\n",
            (int)cases->options[DEPTH], conventions[cases->options[CONVENTION]],
            cases->options[TABLE_BYTES]);
    for (size_t i = 0; i < cases->count && i < SHOWN_ROOTS; i++)
        draw_case(out, cases, i);
}

void draw_playout(FILE *out, const batch *cases, const verdict *found)
{
    fprintf(out, "seed %" PRIu64 ", from game %" PRIu64 "\n", cases->seed, cases->first);
    draw_case(out, cases, found->culprit);
}

void draw_rollouts(FILE *out, const batch *cases, const verdict *found)
{
    fprintf(out, "%" PRIu64 " rollout%s of each position, ", cases->options[EACH],
            cases->options[EACH] == 1 ? "" : "s");
    draw_playout(out, cases, found);
}

void write_game(FILE *out, const batch *cases, size_t index)
{
    char line[MAX_GAME_TEXT];
    flipdrop_game game = game_at(cases, index);
    game.length = game.length < FLIPDROP_MAX_MOVES ? game.length : FLIPDROP_MAX_MOVES;
    fwrite(line, 1, (size_t)(write_transcript(line, size_of(cases), &game, true) - line), out);
}

void write_game_json(FILE *out, const batch *cases, size_t index)
{
    flipdrop_game game = game_at(cases, index);
    int size = size_of(cases), move = first_square(size, &game);
    char squares[MAX_POSITION_TEXT + 8];
    write_squares(squares, size, game.black, game.white & ~game.black, "-XO", 0);
    fputs("{\"game\": \"othello\", \"rows\": [", out);
    for (int row = 0; row < size; row++)
        fprintf(out, "%s\"%.*s\"", row ? ", " : "", size, squares + row * size);
    fprintf(out, "], \"side\": \"%s\", \"move\": ", game.side ? "O" : "X");
    if (move == NO_SQUARE)
        fputs("null}", out);
    else
        fprintf(out, "\"%c%d\"}", 'a' + move % 8, 1 + move / 8);
}

static const char *take_record(const flipdrop_batch *read, batch *cases, size_t index)
{
    const flipdrop_game *game = read->games;
    if (read->size != size_of(cases))
        return "its board has the other size";
    if (has_games(cases)) {
        GAMES(cases)[index] = *game;
        refresh_result(cases, index);
        return NULL;
    }
    if (game->length != (SQUARES(cases) != NULL))
        return SQUARES(cases) ? "expected a position and one move"
                              : "expected a position and no move";
    sides position = {game->black, game->white};
    set_position(cases, index, game->side == FLIPDROP_WHITE ? swapped(position) : position);
    if (SQUARES(cases))
        SQUARES(cases)[index] = (uint8_t)move_at(game, 0);
    return NULL;
}

const char *read_games(const char *text, size_t size, batch *cases)
{
    return read_records(text, size, FLIPDROP_FORMAT_GAMES, take_record, cases);
}

void draw_squares(FILE *out, const operation *op, uint64_t squares)
{
    draw_position(out, op->size, squares, squares, 0, 0);
    print_squares(out, squares);
    fputc('\n', out);
}
