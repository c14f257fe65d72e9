/* Reads the input twice, whole and in scraps, and expects the same records and notes. */
#include "fuzz/readers/readers.h"

#include "fuzz/core/verdict.h"
#include "program/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct scraps {
    const uint8_t *data;
    size_t left;
    unsigned turn;
} scraps;

static ptrdiff_t read_scrap(void *context, void *buffer, size_t size)
{
    scraps *self = context;
    size_t scrap = 1 + self->turn++ % 7;
    size = scrap < size ? scrap : size;
    size = self->left < size ? self->left : size;
    if (size == 0)
        return 0;
    memcpy(buffer, self->data, size);
    self->data += size;
    self->left -= size;
    return (ptrdiff_t)size;
}

static void log_note(FILE *log, const flipdrop_note *note)
{
    for (const char *at = note->text; *at; at++)
        EXPECT(*at >= ' ' && *at <= '~', "message", "it holds the byte %d", *at);
    fwrite(&note->place, sizeof note->place, 1, log);
    fprintf(log, "%d %s\n", note->severity, note->text);
}

static void log_game(FILE *log, const flipdrop_batch *read, size_t index)
{
    const flipdrop_game *game = &read->games[index];
    EXPECT((read->size == 6 || read->size == 8) && !(game->black & game->white) &&
               game->side <= FLIPDROP_WHITE && game->length <= FLIPDROP_MAX_MOVES,
           "game", "its start or length is impossible");
    bool is_marked = memchr(game->moves, FLIPDROP_UNREADABLE, game->length);
    EXPECT(game->length == FLIPDROP_MAX_MOVES || is_marked == read->records[index].unreadable,
           "game", "its moves and its record disagree on whether it is readable");
    fwrite(game, sizeof *game, 1, log);
    /* Whichever move replay may blame, the reader must be able to place it. */
    for (int move = game->length - 1; move >= 0; move = move / 2 - 1) {
        flipdrop_note fault;
        flipdrop_result blamed = {.fault = FLIPDROP_FAULT_NO_FLIPS - move % 6, .played = move};
        expect_error("fault", FLIPDROP_OK, flipdrop_batch_fault(read, index, &blamed, &fault));
        EXPECT(fault.place.line > 0, "fault", "move %d has no place", move + 1);
        log_note(log, &fault);
    }
}

static void log_board(FILE *log, const flipdrop_batch *read, size_t index)
{
    const flipdrop_board *board = &read->boards[index];
    flipdrop_note fault;
    bool has_fault = flipdrop_batch_fault(read, index, NULL, &fault) == FLIPDROP_OK;
    EXPECT(has_fault == (board->rows == 0) && has_fault == (board->columns == 0) &&
               board->rows <= FLIPDROP_MAX_SIDE && board->columns <= FLIPDROP_MAX_SIDE,
           "board", "it is %d by %d", board->rows, board->columns);
    fprintf(log, "%d %d\n", board->rows, board->columns);
    fwrite(board->cells, (size_t)board->rows, (size_t)board->columns, log);
    if (has_fault)
        log_note(log, &fault);
}

static void log_batch(FILE *log, const flipdrop_batch *read)
{
    size_t note = 0;
    for (size_t i = 0; i <= read->count; i++) {
        for (; note < read->note_count && read->notes[note].record == i; note++)
            log_note(log, &read->notes[note]);
        if (i < read->count) {
            fwrite(&read->records[i], sizeof *read->records, 1, log);
            (read->games ? log_game : log_board)(log, read, i);
        }
    }
    EXPECT(note == read->note_count, "notes", "note %zu is out of order", note);
}

static void expect_round_trips(const flipdrop_batch *read)
{
    for (size_t i = 0; i < read->count; i++) {
        if (read->records[i].unreadable)
            continue;
        if (read->games)
            expect_game_round_trips(read->size, &read->games[i]);
        else
            expect_board_round_trips(&read->boards[i]);
    }
}

typedef struct record_log {
    char *bytes;
    size_t size;
} record_log;

/* Frees the reader. Records are written back only when they come one by one. */
static record_log read_all(flipdrop_reader *reader, int size, const char *field, size_t capacity)
{
    record_log all = {0};
    FILE *log = open_memstream(&all.bytes, &all.size);
    flipdrop_batch *read;
    if (!log)
        fail("out of memory");
    fail_on_error(flipdrop_batch_new(capacity, &read));
    fail_on_error(flipdrop_reader_set_size(reader, size));
    fail_on_error(flipdrop_reader_set_side(reader, FLIPDROP_WHITE));
    fail_on_error(flipdrop_reader_set_field(reader, field));
    do {
        flipdrop_error error = flipdrop_read(reader, read);
        EXPECT(!error || (error == FLIPDROP_ERROR_INPUT && read->last && read->count == 0 &&
                          read->notes[read->note_count - 1].severity == FLIPDROP_FAILURE),
               "read", "error %d does not come as promised", error);
        EXPECT(read->count <= capacity, "read", "the batch has %zu records", read->count);
        log_batch(log, read);
        if (capacity == 1)
            expect_round_trips(read);
    } while (!read->last);
    fclose(log);
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
    return all;
}

static void run_reader(const target *self, const uint8_t *data, size_t size)
{
    flipdrop_format format = FLIPDROP_FORMAT_GAMES;
    while (strcmp(reader_targets[format].name, self->name) != 0)
        format++;
    /* The input stays a plain file, so its length picks the size of the board, and the word
     * "wanted" in it asks for the field of that name. */
    int board_size = size % 4 == 3 ? 6 : 0;
    const char *field = size && memmem(data, size, "wanted", strlen("wanted")) ? "wanted" : NULL;
    scraps input = {data, size, (unsigned)size};
    flipdrop_reader *reader;
    fail_on_error(flipdrop_reader_from_memory(data, size, format, &reader));
    record_log whole = read_all(reader, board_size, field, 16);
    fail_on_error(flipdrop_reader_from_callback(read_scrap, &input, format, &reader));
    record_log pieced = read_all(reader, board_size, field, 1);
    EXPECT(whole.size == pieced.size && memcmp(whole.bytes, pieced.bytes, whole.size) == 0,
           "chunks", "the input reads differently when it comes in pieces");
    free(whole.bytes);
    free(pieced.bytes);
    expect_no_line_is_lost(data, size, format);
}

const target reader_targets[] = {
    [FLIPDROP_FORMAT_GAMES] = {.name = "read.games", .run = run_reader},
    [FLIPDROP_FORMAT_BOJ] = {.name = "read.boj", .run = run_reader},
    [FLIPDROP_FORMAT_TRANSCRIPT] = {.name = "read.transcript", .run = run_reader},
    [FLIPDROP_FORMAT_WTHOR] = {.name = "read.wthor", .run = run_reader},
    [FLIPDROP_FORMAT_PGN] = {.name = "read.pgn", .run = run_reader},
    [FLIPDROP_FORMAT_GGF] = {.name = "read.ggf", .run = run_reader},
    [FLIPDROP_FORMAT_OBF] = {.name = "read.obf", .run = run_reader},
    [FLIPDROP_FORMAT_BOARDS] = {.name = "read.boards", .run = run_reader},
    [FLIPDROP_FORMAT_SGF] = {.name = "read.sgf", .run = run_reader},
    [FLIPDROP_FORMAT_SQUARES] = {.name = "read.squares", .run = run_reader},
    {0},
};
