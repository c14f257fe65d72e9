/* Rows of games, and their positions. */
#include "formats/store.h"
#include "othello/geometry.h"
#include "python/glue/glue.h"

#include <stdlib.h>
#include <string.h>

typedef struct chunk {
    _Alignas(64) flipdrop_game games[GAMES_IN_CHUNK];
    flipdrop_result results[GAMES_IN_CHUNK];
} chunk;

uint64_t glue_board_squares(int size)
{
    return board_squares(size);
}

uint64_t glue_start_discs(int size, int side)
{
    return start_discs(size, side);
}

size_t glue_first_bad_position(int size, const uint64_t *mover, const uint64_t *opponent,
                               size_t count)
{
    size_t i = 0;
    while (i < count && is_position(size, mover[i], opponent[i]))
        i++;
    return i;
}

/* Most games have no pass, and the rest have theirs near the end. So all is copied at once, and
 * only the tail again. A legal game cannot pass on a full board, so the tail stays in the row. */
void write_row(const flipdrop_game *game, int8_t *row, size_t width)
{
    memcpy(row, game->moves, width);
    const uint8_t *end = game->moves + game->length;
    const uint8_t *move = memchr(game->moves, FLIPDROP_PASS, game->length);
    size_t length = move ? (size_t)(move - game->moves) : game->length;
    for (; move && move < end; move++) {
        row[length] = (int8_t)*move;
        length += *move != FLIPDROP_PASS;
    }
    if (length < width)
        memset(row + length, NO_MOVE, width - length);
}

flipdrop_error glue_games(flipdrop_engine *engine, int size, uint64_t seed, uint64_t first,
                          int8_t *rows, size_t count)
{
    chunk *work = aligned_alloc(_Alignof(chunk), sizeof *work);
    flipdrop_error error = work ? FLIPDROP_OK : FLIPDROP_ERROR_MEMORY;
    size_t width = row_width(size);
    for (size_t done = 0, part; done < count && !error; done += part) {
        /* Chunks end at multiples of their length, so that none splits a word of 64 games. */
        part = GAMES_IN_CHUNK - (first + done) % GAMES_IN_CHUNK;
        part = part < count - done ? part : count - done;
        error = flipdrop_othello_playout(engine, size, seed, first + done, work->games, NULL, part);
        for (size_t i = 0; i < part && !error; i++)
            write_row(&work->games[i], rows + (done + i) * width, width);
    }
    free(work);
    return error;
}

/* Takes the moves up to the padding. Replay finds a fault in any that would not fit. */
static void read_row(int size, const int8_t *row, size_t width, flipdrop_game *game)
{
    flipdrop_othello_start(size, game);
    size_t most = width < FLIPDROP_MAX_MOVES ? width : FLIPDROP_MAX_MOVES;
    const int8_t *padding = memchr(row, NO_MOVE, most);
    game->length = (uint8_t)(padding ? (size_t)(padding - row) : most);
    memcpy(game->moves, row, game->length);
}

/* What is wrong with a replayed row, or NULL. */
static const char *find_fault(const int8_t *row, size_t width, const flipdrop_result *result,
                              size_t *column)
{
    *column = result->played;
    if (result->fault)
        return move_fault_text(result->fault, false);
    for (; *column < width; ++*column)
        if (row[*column] != NO_MOVE)
            return "comes after padding";
    return NULL;
}

typedef struct outputs {
    uint64_t *black, *white, *legal;
    int8_t *sides;
} outputs;

static void write_positions(const flipdrop_ply *plies, size_t count, outputs out, size_t index)
{
    for (const flipdrop_ply *ply = plies; ply < plies + count; ply++) {
        if (ply->move == FLIPDROP_PASS)
            continue;
        if (out.sides)
            out.sides[index] = (int8_t)ply->side;
        if (out.legal) {
            out.black[index] = ply->side == FLIPDROP_BLACK ? ply->mover : ply->opponent;
            out.white[index] = ply->side == FLIPDROP_BLACK ? ply->opponent : ply->mover;
            out.legal[index] = ply->legal;
        }
        index++;
    }
}

flipdrop_error glue_positions(flipdrop_engine *engine, int size, const int8_t *rows, size_t width,
                              size_t count, uint64_t *black, uint64_t *white, uint64_t *legal,
                              int8_t *sides, size_t *bad_index, const char **reason)
{
    chunk *work = aligned_alloc(_Alignof(chunk), sizeof *work);
    bool needs_plies = legal || sides;
    flipdrop_ply *plies =
        needs_plies ? malloc(chunk_of(count) * FLIPDROP_MAX_MOVES * sizeof *plies) : NULL;
    flipdrop_error error = work && (plies || !needs_plies) ? FLIPDROP_OK : FLIPDROP_ERROR_MEMORY;
    for (size_t done = 0; done < count && !error && !*reason; done += GAMES_IN_CHUNK) {
        size_t part = chunk_of(count - done);
        for (size_t i = 0; i < part; i++)
            read_row(size, rows + (done + i) * width, width, &work->games[i]);
        error = flipdrop_othello_replay(engine, size, work->games, work->results, part);
        if (!error && plies)
            error =
                flipdrop_othello_plies(engine, size, 0, work->games, work->results, plies, part);
        for (size_t i = 0, next = 0; i < part && !error && !*reason;
             next += work->results[i++].plies) {
            const flipdrop_result *result = &work->results[i];
            size_t start = (done + i) * width, column;
            if ((*reason = find_fault(rows + start, width, result, &column))) {
                *bad_index = start + column;
            } else if (plies) {
                write_positions(plies + next, result->plies, (outputs){black, white, legal, sides},
                                start);
            } else if (black) {
                black[done + i] = result->black;
                white[done + i] = result->white;
            }
        }
    }
    free(plies);
    free(work);
    return error;
}
