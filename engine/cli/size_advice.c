#include "cli/size_advice.h"

#include "cli/input.h"
#include "formats/draft.h"
#include "formats/squares.h"
#include "program/program.h"

/* No 6x6 game is over sooner. */
enum { SHORTEST_GAME = 9 };

static bool is_standard(const flipdrop_game *game, int size)
{
    flipdrop_game start;
    flipdrop_othello_start(size, &start);
    return game->length > 0 && game->black == start.black && game->white == start.white;
}

/* Reads an 8x8 game as a 6x6 one, if it stays within b2 to g7. */
static bool shrink(const flipdrop_game *game, flipdrop_game *inner)
{
    flipdrop_othello_start(6, inner);
    inner->length = game->length;
    for (int i = 0; i < game->length; i++) {
        int move = plain_move(game, i), square = shift_square(move, -1);
        if (move > FLIPDROP_PASS || (move < FLIPDROP_PASS && (square % 8 >= 6 || square / 8 >= 6)))
            return false;
        inner->moves[i] = (uint8_t)(move == FLIPDROP_PASS ? move : square);
    }
    return true;
}

/* The index of the first game below `count` that is finished as a 6x6 one, or `count`. */
static size_t first_inner_game(job *current, const played *set, size_t count)
{
    flipdrop_game *inner = buffer_array(&current->cases, count, sizeof *inner);
    flipdrop_result results[GAMES_IN_JOB];
    size_t indices[GAMES_IN_JOB], found = 0;
    for (size_t i = 0; i < count; i++) {
        const flipdrop_game *game = &set->games[i];
        if (set->results[i].status != FLIPDROP_FINISHED && game->length >= SHORTEST_GAME &&
            is_standard(game, 8) && shrink(game, &inner[found]))
            indices[found++] = i;
    }
    if (found)
        fail_on_error(othello_replay(set->rules, 6, inner, results, found));
    for (size_t i = 0; i < found; i++)
        if (results[i].status == FLIPDROP_FINISHED)
            return indices[i];
    return count;
}

static size_t first_foreign_opening(const played *set, int other_size, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (set->results[i].fault && is_standard(&set->games[i], set->size) &&
            is_opening(other_size, plain_move(&set->games[i], 0)))
            return i;
    return count;
}

void advise_on_size(job *current, const played *set)
{
    flipdrop_format format = current->read->format;
    if (format == FLIPDROP_FORMAT_WTHOR || format == FLIPDROP_FORMAT_GGF ||
        format == FLIPDROP_FORMAT_SGF)
        return;
    int other = set->size == 8 ? 6 : 8;
    size_t opener = first_foreign_opening(set, other, current->count);
    size_t index = set->size == 8 ? first_inner_game(current, set, opener) : opener;
    if (index == current->count)
        return;
    flipdrop_note note;
    note_write(&note, FLIPDROP_WARNING, current->read->records[index].place,
               "this game %s on %dx%d; if it is played on that board, use --size %d",
               index == opener ? "opens as one does" : "stays within b2-g7 and is finished", other,
               other, other);
    write_message(&current->advice, current, &note);
}
