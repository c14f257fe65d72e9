#include "formats/othello/size_advice.h"

#include "formats/draft.h"
#include "formats/squares.h"

/* No 6x6 game is over sooner. */
enum { SHORTEST_GAME = 9 };

enum { GAMES_IN_REPLAY = 256 };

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
static size_t first_inner_game(const flipdrop_game *games, const flipdrop_result *results,
                               size_t count, replay_6x6 *replay, const void *rules)
{
    flipdrop_game inner[GAMES_IN_REPLAY];
    flipdrop_result inner_results[GAMES_IN_REPLAY];
    size_t indices[GAMES_IN_REPLAY];
    for (size_t next = 0; next < count;) {
        size_t found = 0;
        for (; next < count && found < GAMES_IN_REPLAY; next++)
            if (results[next].status != FLIPDROP_FINISHED && games[next].length >= SHORTEST_GAME &&
                is_standard(&games[next], 8) && shrink(&games[next], &inner[found]))
                indices[found++] = next;
        if (found)
            replay(rules, inner, inner_results, found);
        for (size_t i = 0; i < found; i++)
            if (inner_results[i].status == FLIPDROP_FINISHED)
                return indices[i];
    }
    return count;
}

static size_t first_foreign_opening(const flipdrop_batch *batch, const flipdrop_result *results,
                                    int other_size)
{
    for (size_t i = 0; i < batch->count; i++)
        if (results[i].fault && is_standard(&batch->games[i], batch->size) &&
            is_opening(other_size, plain_move(&batch->games[i], 0)))
            return i;
    return batch->count;
}

bool advise_on_size(const flipdrop_batch *batch, const flipdrop_result *results, replay_6x6 *replay,
                    const void *rules, flipdrop_note *advice)
{
    if (batch->format == FLIPDROP_FORMAT_WTHOR || batch->format == FLIPDROP_FORMAT_GGF ||
        batch->format == FLIPDROP_FORMAT_SGF)
        return false;
    int other = batch->size == 8 ? 6 : 8;
    size_t opener = first_foreign_opening(batch, results, other);
    size_t index =
        batch->size == 8 ? first_inner_game(batch->games, results, opener, replay, rules) : opener;
    if (index == batch->count)
        return false;
    note_write(advice, FLIPDROP_WARNING, batch->records[index].place,
               "this game %s on %dx%d; if it is played on that board, use --size %d",
               index == opener ? "opens as one does" : "stays within b2-g7 and is finished", other,
               other, other);
    return true;
}
