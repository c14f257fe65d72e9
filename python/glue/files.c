/* Rows of games from a file. */
#include "formats/squares.h"
#include "formats/store.h"
#include "python/glue/glue.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEVERITIES = FLIPDROP_FAILURE + 1, MESSAGE_BYTES = sizeof(flipdrop_note) + 64 };

struct game_file {
    flipdrop_reader *reader;
    flipdrop_batch *batch;
    glue_source *source;
    int size;
    int64_t records; /* in the batches before this one */
    uint64_t note_counts[SEVERITIES];
    char first_notes[SEVERITIES][MESSAGE_BYTES], size_advice[MESSAGE_BYTES];
    flipdrop_result results[GAMES_IN_CHUNK];
};

static ptrdiff_t read_source(void *context, void *buffer, size_t size)
{
    ptrdiff_t got = -1;
    ((game_file *)context)->source(buffer, size, &got);
    errno = EIO;
    return got;
}

flipdrop_error glue_file_open(glue_source *source, flipdrop_format format, int size, int side,
                              const char *field, game_file **file)
{
    game_file *self = *file = calloc(1, sizeof *self);
    if (!self)
        return FLIPDROP_ERROR_MEMORY;
    self->source = source;
    self->size = size;
    flipdrop_error error = flipdrop_reader_from_callback(read_source, self, format, &self->reader);
    if (error)
        return error;
    reader_advise_keywords(self->reader);
    error = flipdrop_reader_set_side(self->reader, side);
    if (!error)
        error = flipdrop_reader_set_size(self->reader, size);
    if (!error)
        error = flipdrop_reader_set_field(self->reader, field);
    return error ? error : flipdrop_batch_new(GAMES_IN_CHUNK, &self->batch);
}

void glue_file_close(game_file *file)
{
    if (!file)
        return;
    flipdrop_batch_free(file->batch);
    flipdrop_reader_free(file->reader);
    free(file);
}

static void format_note(const game_file *self, const flipdrop_note *note, char *message)
{
    flipdrop_place place = note->place;
    bool is_wthor = self->batch->format == FLIPDROP_FORMAT_WTHOR;
    char *end = message + MESSAGE_BYTES;
    if (place.line)
        message += sprintf(message, is_wthor ? ": game %" PRIu64 : ":%" PRIu64, place.line);
    if (place.column)
        message += sprintf(message, ":%" PRIu64, place.column);
    snprintf(message, (size_t)(end - message), ": %s", note->text);
}

static void add_note(game_file *self, const flipdrop_note *note)
{
    if (self->note_counts[note->severity]++ == 0)
        format_note(self, note, self->first_notes[note->severity]);
}

/* Adds the reader's notes up to record `index`, so that the first note is the first in the file. */
static void add_notes(game_file *self, size_t index, size_t *next)
{
    const flipdrop_batch *batch = self->batch;
    while (*next < batch->note_count && batch->notes[*next].record <= index)
        add_note(self, &batch->notes[(*next)++]);
}

/* Whether record `index` cannot be a row. If so, `fault` says why. */
static bool is_unfit(const game_file *self, size_t index, flipdrop_note *fault)
{
    const flipdrop_batch *batch = self->batch;
    const flipdrop_game *game = &batch->games[index];
    flipdrop_place place = batch->records[index].place;
    if (flipdrop_batch_fault(batch, index, &self->results[index], fault) == FLIPDROP_OK)
        fault->severity = FLIPDROP_FINDING;
    else if (batch->size != self->size)
        note_write(fault, FLIPDROP_FINDING, place, "this game is on %dx%d; to read it, use size=%d",
                   batch->size, batch->size, batch->size);
    else if (!has_standard_discs(self->size, game) || game->side != FLIPDROP_BLACK)
        note_write(fault, FLIPDROP_FINDING, place,
                   "this game begins from a set-up, not from the standard start");
    else
        return false;
    return true;
}

flipdrop_error glue_file_read(flipdrop_engine *engine, game_file *file, int8_t *rows,
                              int64_t *indices, size_t *count, bool *is_last)
{
    const flipdrop_batch *batch = file->batch;
    size_t width = row_width(file->size), next_note = 0;
    *count = 0;
    flipdrop_error error = flipdrop_read(file->reader, file->batch);
    *is_last = batch->last;
    if (!error && batch->count)
        error =
            flipdrop_othello_replay(engine, batch->size, batch->games, file->results, batch->count);
    flipdrop_note note;
    if (!error && !*file->size_advice && advise_on_size(batch, file->results, "size=", &note))
        format_note(file, &note, file->size_advice);

    for (size_t i = 0; i < batch->count && !error; i++) {
        add_notes(file, i, &next_note);
        if (is_unfit(file, i, &note)) {
            add_note(file, &note);
            continue;
        }
        flipdrop_game game = batch->games[i];
        for (int move = 0; game.names_sides && move < game.length; move++)
            game.moves[move] = (uint8_t)plain_move(&game, move);
        write_row(&game, rows + *count * width, width);
        indices[(*count)++] = file->records + (int64_t)i;
    }
    file->records += (int64_t)batch->count;
    add_notes(file, batch->count, &next_note);
    return error;
}

uint64_t glue_file_note_count(const game_file *file, flipdrop_severity severity)
{
    return file->note_counts[severity];
}

const char *glue_file_first_note(const game_file *file, flipdrop_severity severity)
{
    return file->first_notes[severity];
}

const char *glue_file_size_advice(const game_file *file)
{
    return file->size_advice;
}
