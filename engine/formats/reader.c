#include "formats/blocks/boards.h"
#include "formats/othello/games.h"
#include "formats/othello/moves.h"
#include "formats/store.h"

#include <errno.h>
#include <stdlib.h>

typedef enum phase { PHASE_SNIFF, PHASE_LINES, PHASE_WTHOR, PHASE_DONE } phase;

enum {
    MAGIC_BYTES = WTHOR_HEADER_BYTES,
    /* This much binary data before any record shows that the input is no text. */
    MAX_JUNK_BYTES = 1024
};

struct flipdrop_reader {
    source input;
    draft draft;
    bool of_boards;
    game_reader games;
    board_reader boards;
    phase phase;
    bool has_line; /* the source's line is not yet done with */
    size_t junk_bytes;
    flipdrop_error error; /* once it is set, `failure` and `cause` tell why */
    flipdrop_note failure;
    int cause;
};

static flipdrop_error reader_new(source input, flipdrop_format format, flipdrop_reader **reader)
{
    *reader = NULL;
    if ((unsigned)format > FLIPDROP_FORMAT_BOARDS)
        return FLIPDROP_ERROR_ARGUMENT;
    flipdrop_reader *self = calloc(1, sizeof *self);
    if (!self)
        return FLIPDROP_ERROR_MEMORY;
    self->input = input;
    self->of_boards = format == FLIPDROP_FORMAT_BOARDS;
    self->games.draft = self->boards.draft = &self->draft;
    self->games.format = format;
    self->games.format_is_given = format != FLIPDROP_FORMAT_GAMES;
    *reader = self;
    return FLIPDROP_OK;
}

flipdrop_error flipdrop_reader_from_descriptor(int descriptor, flipdrop_format format,
                                               flipdrop_reader **reader)
{
    *reader = NULL;
    if (descriptor < 0)
        return FLIPDROP_ERROR_ARGUMENT;
    return reader_new((source){.descriptor = descriptor}, format, reader);
}

flipdrop_error flipdrop_reader_from_memory(const void *bytes, size_t size, flipdrop_format format,
                                           flipdrop_reader **reader)
{
    source input = {.descriptor = -1, .memory = bytes, .memory_left = size};
    return reader_new(input, format, reader);
}

flipdrop_error flipdrop_reader_from_callback(flipdrop_read_callback read, void *context,
                                             flipdrop_format format, flipdrop_reader **reader)
{
    *reader = NULL;
    if (!read)
        return FLIPDROP_ERROR_ARGUMENT;
    return reader_new((source){.read = read, .context = context}, format, reader);
}

void flipdrop_reader_free(flipdrop_reader *reader)
{
    if (!reader)
        return;
    source_free(&reader->input);
    boards_free(&reader->boards);
    free(reader);
}

flipdrop_error flipdrop_reader_set_size(flipdrop_reader *reader, int size)
{
    if ((size != 0 && size != 6 && size != 8) || reader->phase != PHASE_SNIFF)
        return FLIPDROP_ERROR_ARGUMENT;
    reader->games.size = size;
    return FLIPDROP_OK;
}

static void refuse(flipdrop_reader *self, const char *reason)
{
    draft_note(&self->draft, FLIPDROP_FAILURE, WHOLE_INPUT, "%s", reason);
}

static bool refuse_packed(flipdrop_reader *self, const char *bytes, size_t size)
{
    static const struct {
        const char *magic, *name, *unpack;
    } packers[] = {
        {"\x1f\x8b", "gzip", "zcat"},      {"BZh", "bzip2", "bzcat"},
        {"\xfd\x37zXZ", "xz", "xzcat"},    {"\x28\xb5\x2f\xfd", "zstd", "zstdcat"},
        {"PK\x03\x04", "zip", "unzip -p"}, {"7z\xbc\xaf", "7-Zip", "7z x -so"},
    };
    for (size_t i = 0; i < sizeof packers / sizeof *packers; i++) {
        size_t length = strlen(packers[i].magic);
        if (size >= length && memcmp(bytes, packers[i].magic, length) == 0) {
            draft_note(&self->draft, FLIPDROP_FAILURE, WHOLE_INPUT,
                       "this is compressed with %s; pipe it in: %s FILE | flipdrop %s",
                       packers[i].name, packers[i].unpack,
                       self->of_boards ? "blocks solve" : "othello replay");
            return true;
        }
    }
    return false;
}

/* A short first line must not wait for more, since it may have been typed. */
static supply read_magic(source *input)
{
    supply state = source_need(input, 1);
    while (state == SUPPLY_READY && source_size(input) < MAGIC_BYTES) {
        const char *bytes = source_bytes(input);
        if (!wthor_may_start_with((uint8_t)bytes[0]) && memchr(bytes, '\n', source_size(input)))
            break;
        state = source_need(input, source_size(input) + 1);
    }
    return state == SUPPLY_ENDED ? SUPPLY_READY : state;
}

static supply sniff(flipdrop_reader *self)
{
    supply state = read_magic(&self->input);
    const char *bytes = source_bytes(&self->input);
    size_t size = source_size(&self->input);
    if (state != SUPPLY_READY || refuse_packed(self, bytes, size))
        return state;
    if (size == 0) {
        refuse(self, "the input is empty");
        return state;
    }
    if (!self->games.format_is_given && size >= WTHOR_HEADER_BYTES &&
        wthor_is_header((const uint8_t *)bytes))
        self->games.format = FLIPDROP_FORMAT_WTHOR;
    self->phase = self->games.format == FLIPDROP_FORMAT_WTHOR ? PHASE_WTHOR : PHASE_LINES;
    return self->phase == PHASE_WTHOR || source_begin_text(&self->input) ? state : SUPPLY_FAILED;
}

static void refuse_binary(flipdrop_reader *self)
{
    refuse(self, "this is binary data of no known format; if it is text, save it as UTF-8");
}

static bool begins_like_a_record(flipdrop_reader *self, const text_line *line)
{
    const char *at = skip_spaces(line->start);
    if (self->of_boards)
        return starts_with(at, "[[") || starts_with(at, "{{");
    return count_squares(at, at + 2) || pgn_claims(&self->games, line) ||
           ggf_claims(&self->games, line);
}

/* Junk often holds what looks like a square or a bracket, so it may not begin the input. */
static bool skip_leading_junk(flipdrop_reader *self, const text_line *line)
{
    if (self->draft.has_ended_any || self->draft.open ||
        !holds_control_bytes(line->start, line->end) ||
        (self->junk_bytes == 0 && begins_like_a_record(self, line)))
        return false;
    if (self->junk_bytes == 0)
        draft_note(&self->draft, FLIPDROP_FINDING, place_at(line, line->start),
                   "skipped binary data: '%s'", quote(line->start, line->end).text);
    self->junk_bytes += (size_t)(line->end - line->start);
    if (self->junk_bytes > MAX_JUNK_BYTES)
        refuse_binary(self);
    return true;
}

static supply finish_text(flipdrop_reader *self)
{
    if (self->of_boards)
        return boards_finish(&self->boards, &self->input) ? SUPPLY_ENDED : SUPPLY_READY;
    games_finish(&self->games);
    return SUPPLY_ENDED;
}

static supply read_line(flipdrop_reader *self)
{
    text_line *line = &self->input.line;
    if (!self->has_line) {
        supply state = source_next_line(&self->input);
        if (state != SUPPLY_READY)
            return state == SUPPLY_ENDED ? finish_text(self) : state;
        if (skip_leading_junk(self, line))
            return state;
    }
    self->has_line =
        !(self->of_boards ? boards_read(&self->boards, line) : games_read(&self->games, line));
    return SUPPLY_READY;
}

static void end_input(flipdrop_reader *self)
{
    self->phase = PHASE_DONE;
    if (self->draft.has_ended_any)
        return;
    if (self->junk_bytes)
        refuse_binary(self);
    else
        refuse(self, self->of_boards ? "found no board" : "found no game");
}

static void fail_to_read(flipdrop_reader *self)
{
    char buffer[sizeof self->failure.text];
    self->cause = errno;
    self->error = errno == ENOMEM ? FLIPDROP_ERROR_MEMORY : FLIPDROP_ERROR_IO;
    const char *reason = strerror_r(self->cause, buffer, sizeof buffer);
    note_write(&self->failure, FLIPDROP_FAILURE, WHOLE_INPUT, "%s",
               quote(reason, reason + strlen(reason)).text);
}

/* Reads a little: at most one record, and a few notes. False if it would have to wait. */
static bool step(flipdrop_reader *self)
{
    supply state = self->phase == PHASE_LINES   ? read_line(self)
                   : self->phase == PHASE_WTHOR ? wthor_read(&self->games, &self->input)
                                                : sniff(self);
    if (state == SUPPLY_ENDED)
        end_input(self);
    if (state == SUPPLY_FAILED)
        fail_to_read(self);
    return state != SUPPLY_LATER;
}

static void collect_notes(flipdrop_reader *self, flipdrop_batch *batch)
{
    for (int i = 0; i < self->draft.note_count && !self->error; i++) {
        const flipdrop_note *note = &self->draft.notes[i];
        if (note->severity == FLIPDROP_FAILURE) {
            self->error = FLIPDROP_ERROR_INPUT;
            self->failure = *note;
        } else {
            store_add_note(batch, note);
        }
    }
    self->draft.note_count = 0;
}

/* False if the record must wait for a batch of its own size. */
static bool collect_record(flipdrop_reader *self, flipdrop_batch *batch)
{
    if (batch->count > 0 && batch->size != self->draft.size)
        return false;
    store_add_record(batch, &self->draft);
    self->draft.ready = false;
    return true;
}

static void fill(flipdrop_reader *self, flipdrop_batch *batch)
{
    while (!self->draft.ready || collect_record(self, batch)) {
        if (self->error || self->phase == PHASE_DONE || !store_has_room(batch))
            return;
        self->input.may_wait = batch->count == 0 && batch->note_count == 0;
        if (!step(self))
            return;
        collect_notes(self, batch);
    }
}

flipdrop_error flipdrop_read(flipdrop_reader *reader, flipdrop_batch *batch)
{
    store_clear(batch, reader->of_boards);
    fill(reader, batch);
    batch->format = reader->games.format;
    if (!reader->error || batch->count > 0) {
        batch->last = reader->phase == PHASE_DONE && !reader->draft.ready && !reader->error;
        return FLIPDROP_OK;
    }
    store_add_note(batch, &reader->failure);
    batch->last = true;
    if (reader->cause)
        errno = reader->cause;
    return reader->error;
}
