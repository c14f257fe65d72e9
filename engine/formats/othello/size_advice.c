/* Spots games that were probably meant for the other size of board. */
#include "formats/squares.h"
#include "formats/store.h"

/* Whether an 8x8 game stays within b2 to g7, and is finished as a 6x6 one. */
static bool is_inner_game(const flipdrop_game *game, const flipdrop_result *result)
{
    const uint64_t centre = board_squares(6) << 9;
    if (result->status == FLIPDROP_FINISHED || result->legal & centre ||
        (result->black | result->white) & ~centre)
        return false;
    flipdrop_game inner;
    flipdrop_othello_start(6, &inner);
    for (; inner.length < game->length; inner.length++) {
        int move = plain_move(game, inner.length);
        inner.moves[inner.length] = (uint8_t)(move < FLIPDROP_PASS ? shift_square(move, -1) : move);
    }
    flipdrop_engine *engine = NULL;
    flipdrop_result end;
    bool is_finished = !flipdrop_engine_new(NULL, &engine) &&
                       !flipdrop_othello_replay(engine, 6, &inner, &end, 1) &&
                       end.status == FLIPDROP_FINISHED;
    flipdrop_engine_free(engine);
    return is_finished;
}

bool advise_on_size(const flipdrop_batch *batch, const flipdrop_result *results, const char *option,
                    flipdrop_note *advice)
{
    int other = batch->size == 8 ? 6 : 8;
    bool states_size = batch->format == FLIPDROP_FORMAT_WTHOR ||
                       batch->format == FLIPDROP_FORMAT_GGF || batch->format == FLIPDROP_FORMAT_SGF;
    for (size_t i = 0; i < batch->count && !states_size; i++) {
        const flipdrop_game *game = &batch->games[i];
        bool opens = results[i].fault && is_opening(other, plain_move(game, 0));
        if ((opens || (other == 6 && is_inner_game(game, &results[i]))) && game->length > 0 &&
            has_standard_discs(batch->size, game)) {
            note_write(advice, FLIPDROP_WARNING, batch->records[i].place,
                       "this game %s on %dx%d; if it is played on that board, use %s%d",
                       opens ? "opens as one does" : "stays within b2-g7 and is finished", other,
                       other, option, other);
            return true;
        }
    }
    return false;
}
