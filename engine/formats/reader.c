#include "formats/blocks/boards.h"
#include "formats/othello/games.h"
#include "formats/store.h"

#include <errno.h>
#include <stdlib.h>

typedef enum phase { PHASE_SNIFF, PHASE_LINES, PHASE_WTHOR, PHASE_DONE } phase;

struct flipdrop_reader {
    source input;
    draft draft;
    bool of_boards;
    table table;
    game_reader games;
    board_reader boards;
    phase phase;
    bool has_line;         /* the source's line is not yet done with */
    flipdrop_note failure; /* once its severity is set, the reader has given up */
    int cause;             /* errno, if the input could not be read */
};

static flipdrop_error reader_new(source input, bool is_valid, flipdrop_format format,
                                 flipdrop_reader **reader)
{
    *reader = NULL;
    if (!is_valid || (unsigned)format > FLIPDROP_FORMAT_SQUARES)
        return FLIPDROP_ERROR_ARGUMENT;
    flipdrop_reader *self = calloc(1, sizeof *self);
    if (!self)
        return FLIPDROP_ERROR_MEMORY;
    self->input = input;
    self->of_boards = format == FLIPDROP_FORMAT_BOARDS;
    self->games = (game_reader){.format = format, .side = FLIPDROP_SIDE_UNKNOWN};
    if (self->of_boards)
        boards_open(&self->boards, &self->table, &self->draft);
    else
        games_open(&self->games, &self->table, &self->draft);
    *reader = self;
    return FLIPDROP_OK;
}

flipdrop_error flipdrop_reader_from_descriptor(int descriptor, flipdrop_format format,
                                               flipdrop_reader **reader)
{
    return reader_new((source){.descriptor = descriptor}, descriptor >= 0, format, reader);
}

flipdrop_error flipdrop_reader_from_memory(const void *bytes, size_t size, flipdrop_format format,
                                           flipdrop_reader **reader)
{
    source input = {.descriptor = -1, .memory = bytes, .memory_left = size};
    return reader_new(input, true, format, reader);
}

flipdrop_error flipdrop_reader_from_callback(flipdrop_read_callback read, void *context,
                                             flipdrop_format format, flipdrop_reader **reader)
{
    return reader_new((source){.read = read, .context = context}, read, format, reader);
}

void flipdrop_reader_free(flipdrop_reader *reader)
{
    if (!reader)
        return;
    source_free(&reader->input);
    table_free(&reader->table);
    free(reader->boards.text.comments.kept.bytes);
    flipdrop_engine_free(reader->draft.engine);
    free(reader);
}

flipdrop_error flipdrop_reader_set_size(flipdrop_reader *reader, int size)
{
    if ((size != 0 && size != 6 && size != 8) || reader->phase != PHASE_SNIFF)
        return FLIPDROP_ERROR_ARGUMENT;
    reader->games.size = size;
    reader->draft.usual_size = reader->of_boards ? 0 : size ? size : 8;
    return FLIPDROP_OK;
}

flipdrop_error flipdrop_reader_set_field(flipdrop_reader *reader, const char *name)
{
    if ((name && !*name) || reader->phase != PHASE_SNIFF)
        return FLIPDROP_ERROR_ARGUMENT;
    free(reader->table.choice.wanted);
    reader->table.choice.wanted = name ? strdup(name) : NULL;
    return name && !reader->table.choice.wanted ? FLIPDROP_ERROR_MEMORY : FLIPDROP_OK;
}

flipdrop_error flipdrop_reader_set_side(flipdrop_reader *reader, int side)
{
    if ((unsigned)side > FLIPDROP_SIDE_UNUSED || reader->phase != PHASE_SNIFF)
        return FLIPDROP_ERROR_ARGUMENT;
    reader->games.side = side;
    return FLIPDROP_OK;
}

void reader_advise_keywords(flipdrop_reader *reader)
{
    reader->draft.in_keywords = true;
}

static supply sniff(flipdrop_reader *self)
{
    source *input = &self->input;
    supply state = source_need(input, 1);
    /* A short first line must not wait for more, since it may have been typed. */
    while (state == SUPPLY_READY && source_size(input) < WTHOR_HEADER_BYTES &&
           (wthor_may_start_with((uint8_t)*source_bytes(input)) ||
            !memchr(source_bytes(input), '\n', source_size(input))))
        state = source_need(input, source_size(input) + 1);
    if (state != SUPPLY_READY && state != SUPPLY_ENDED)
        return state;
    size_t size = source_size(input);
    if (size == 0)
        draft_refuse(&self->draft, WHOLE_INPUT, "the input is empty");
    if (self->games.format == FLIPDROP_FORMAT_GAMES && size >= WTHOR_HEADER_BYTES &&
        wthor_is_header((const uint8_t *)source_bytes(input)))
        self->games.format = FLIPDROP_FORMAT_WTHOR;
    self->phase = self->games.format == FLIPDROP_FORMAT_WTHOR ? PHASE_WTHOR : PHASE_LINES;
    return self->phase == PHASE_WTHOR || source_begin_text(input) ? SUPPLY_READY : SUPPLY_FAILED;
}

/* Control bytes before any record, unless in what begins as one, show that this is not text. */
static bool is_binary(const flipdrop_reader *self, const text_line *line)
{
    if (self->draft.open || self->table.header.columns || self->table.document.count > 1 ||
        !holds_control_bytes(line->start, line->end))
        return false;
    const char *at = skip_spaces(line->start);
    if (self->of_boards)
        return !starts_with(at, "[[") && !starts_with(at, "{{");
    return !count_squares(at, at + 2) && !pgn_claims(line) && !tree_claims(line);
}

static supply read_line(flipdrop_reader *self)
{
    text_line *line = &self->input.line;
    supply state = self->has_line ? SUPPLY_READY : source_next_line(&self->input);
    if (state == SUPPLY_ENDED && table_read(&self->table, NULL) != TABLE_DONE)
        return SUPPLY_READY;
    if (state == SUPPLY_ENDED && self->of_boards)
        return boards_finish(&self->boards, &self->input) ? state : SUPPLY_READY;
    if (state == SUPPLY_ENDED)
        games_finish(&self->games);
    if (state != SUPPLY_READY)
        return state;
    if (self->draft.count == 0 && !self->has_line && is_binary(self, line))
        draft_refuse(
            &self->draft, WHOLE_INPUT,
            "this is binary data, not text or WTHOR. If it is compressed, unpack it into a "
            "pipe, as in: zcat FILE | flipdrop %s",
            self->of_boards ? "blocks solve" : "othello replay");
    else
        self->has_line =
            !(self->of_boards ? boards_read(&self->boards, line) : games_read(&self->games, line));
    return state;
}

/* Reads a little: at most one record, and a few notes. False if it would have to wait. */
static bool step(flipdrop_reader *self)
{
    draft *record = &self->draft;
    const char *field = self->table.choice.wanted;
    supply state = self->phase == PHASE_LINES   ? read_line(self)
                   : self->phase == PHASE_WTHOR ? wthor_read(&self->games, &self->input)
                                                : sniff(self);
    if (state == SUPPLY_FAILED) {
        char buffer[sizeof self->failure.text];
        self->cause = errno ? errno : EIO;
        draft_refuse(record, WHOLE_INPUT, "%s",
                     quote_string(strerror_r(self->cause, buffer, sizeof buffer)).text);
    }
    if (state == SUPPLY_ENDED)
        self->phase = PHASE_DONE;
    if (state == SUPPLY_ENDED && record->count == 0)
        draft_refuse(record, WHOLE_INPUT,
                     self->of_boards
                         ? "found no board; expected rows of numbers, in brackets or a line each"
                         : "found no game; expected a line of moves (f5d6c3), a line of 64 or 36 "
                           "squares (X, O, -), a contest log, PGN, GGF, SGF or WTHOR");
    /* A field that was asked for must not be passed over for whatever else the input holds. */
    if (field && record->ready && !self->table.has_rows)
        draft_refuse(record, WHOLE_INPUT, "no CSV column or JSON key is named '%s'",
                     quote_string(field).text);
    return state != SUPPLY_LATER;
}

static void fill(flipdrop_reader *self, flipdrop_batch *batch)
{
    draft *record = &self->draft;
    /* A game of another size must wait for the next batch. */
    while (!self->failure.severity &&
           (!record->ready || batch->count == 0 || batch->size == record->size)) {
        if (record->ready)
            store_add_record(batch, record);
        record->ready = false;
        self->input.may_wait = batch->count == 0 && batch->note_count == 0;
        if (self->phase == PHASE_DONE || !store_has_room(batch) || !step(self))
            return;
        for (int i = 0; i < record->note_count && !self->failure.severity; i++)
            if (record->notes[i].severity == FLIPDROP_FAILURE)
                self->failure = record->notes[i];
            else
                store_add_note(batch, &record->notes[i]);
        record->note_count = 0;
    }
}

flipdrop_error flipdrop_read(flipdrop_reader *reader, flipdrop_batch *batch)
{
    store_clear(batch, reader->of_boards);
    fill(reader, batch);
    batch->format = reader->games.format;
    bool has_failed = reader->failure.severity;
    batch->last =
        has_failed ? batch->count == 0 : reader->phase == PHASE_DONE && !reader->draft.ready;
    if (!has_failed || batch->count > 0)
        return FLIPDROP_OK;
    store_add_note(batch, &reader->failure);
    if (!reader->cause)
        return FLIPDROP_ERROR_INPUT;
    errno = reader->cause;
    return errno == ENOMEM ? FLIPDROP_ERROR_MEMORY : FLIPDROP_ERROR_IO;
}
