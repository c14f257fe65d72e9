/* Writes a record, and expects to read the same back. */
#include "formats/squares.h"
#include "formats/write.h"
#include "fuzz/core/verdict.h"
#include "fuzz/readers/readers.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

/* The caller frees the batch. */
static flipdrop_batch *read_back(const char *text, const char *end, flipdrop_format format,
                                 int size)
{
    flipdrop_reader *reader;
    flipdrop_batch *read;
    fail_on_error(flipdrop_reader_from_memory(text, (size_t)(end - text), format, &reader));
    fail_on_error(flipdrop_reader_set_size(reader, size));
    fail_on_error(flipdrop_batch_new(2, &read));
    flipdrop_read(reader, read);
    flipdrop_reader_free(reader);
    EXPECT(read->count == 1 && read->note_count == 0 && !read->records[0].unreadable, "round trip",
           "cannot read back %.*s", (int)(end - text), text);
    return read;
}

static void expect_game(const char *text, const char *end, int size, const flipdrop_game *game)
{
    flipdrop_batch *read = read_back(text, end, FLIPDROP_FORMAT_GAMES, size);
    flipdrop_game found = read->games[0];
    /* With no move, nothing shows whether sides are named. */
    if (game->length == 0)
        found.names_sides = game->names_sides;
    EXPECT(read->size == size && memcmp(&found, game, sizeof found) == 0, "round trip",
           "another game is read from %.*s", (int)(end - text), text);
    flipdrop_batch_free(read);
}

void expect_game_round_trips(int size, const flipdrop_game *game)
{
    char text[MAX_GAME_TEXT];
    expect_game(text, write_transcript(text, size, game, true), size, game);

    flipdrop_game squares = {.black = game->black, .white = game->white, .side = game->side};
    for (int i = 0; i < game->length; i++)
        if (plain_move(game, i) != FLIPDROP_PASS)
            squares.moves[squares.length++] = (uint8_t)plain_move(game, i);
    expect_game(text, write_transcript(text, size, game, false), size, &squares);

    flipdrop_game start;
    flipdrop_othello_start(size, &start);
    squares.black = start.black;
    squares.white = start.white;
    squares.side = start.side;
    if (squares.length > 0)
        expect_game(text, write_log(text, game), size, &squares);
}

static void expect_board(const char *text, const char *end, const flipdrop_board *board)
{
    flipdrop_batch *read = read_back(text, end, FLIPDROP_FORMAT_BOARDS, 0);
    const flipdrop_board *found = read->boards;
    EXPECT(found->rows == board->rows && found->columns == board->columns &&
               memcmp(found->cells, board->cells, (size_t)board->rows * board->columns) == 0,
           "round trip", "another board is read from %.*s", (int)(end - text), text);
    flipdrop_batch_free(read);
}

void expect_board_round_trips(const flipdrop_board *board)
{
    char *text = allocate(max_board_text(board->rows, board->columns), 1);
    char *end = write_board(text, board);
    expect_board(text, end, board);
    /* Braces keep the board off the fast path. */
    for (char *at = text; at < end; at++)
        *at = *at == '[' ? '{' : *at == ']' ? '}' : *at;
    expect_board(text, end, board);
    free(text);
}
