/* Nothing is dropped in silence: each line is part of a record, blank, a comment, a header, or
 * warned about. The reader says what it made of the lines, and this holds it to that. */
#include "formats/draft.h"
#include "formats/stream/source.h"
#include "fuzz/core/verdict.h"
#include "fuzz/readers/readers.h"
#include "program/program.h"

#include <stdlib.h>

/* Each line has a bit for each line_use, and this one. */
enum { WARNED = 1 << 7 };

typedef struct ledger {
    uint8_t *uses; /* by line, from 1 */
    uint64_t most_lines;
    bool of_boards;
    /* What the lines so far have held. */
    bool has_title, has_opener;
    int commas; /* in the header of the plain CSV rows that go on here, or 0 */
} ledger;

static void enter(void *context, line_use use, uint64_t first, uint64_t last)
{
    ledger *self = context;
    EXPECT(first >= 1 && last <= self->most_lines, "lines", "the input has no line %d", (int)last);
    for (; first <= last; first++)
        self->uses[first] |= 1 << use;
}

static bool holds_any(const text_line *line, const char *set)
{
    return skip_until(line->start, set) < line->end;
}

static bool holds_a_word(const text_line *line)
{
    for (const char *at = line->start; at < line->end; at++)
        if (is_letter(*at) || is_digit(*at) || (uint8_t)*at > 0x7f)
            return true;
    return false;
}

/* A word that begins with "f5" and two more squares. */
static bool holds_a_game(const text_line *line)
{
    for (const char *at = line->start; line->end - at >= 6; at++) {
        bool is_game = starts_with(at, "f5") && (at == line->start || is_one_of(at[-1], " \t,"));
        for (int i = 2; i < 6; i += 2)
            is_game &= is_one_of(at[i], "abcdefgh") && is_one_of(at[i + 1], "12345678");
        if (is_game && !is_digit(at[6]))
            return true;
    }
    return false;
}

/* The commas of a line that has no other marks of CSV or JSON, or else 0. */
static int count_commas(const text_line *line)
{
    int commas = 0;
    for (const char *at = line->start; at < line->end; at++)
        commas += *at == ',';
    return holds_any(line, "\";|\t[]{}()") ? 0 : commas;
}

static void check_line(ledger *self, const text_line *line)
{
    int uses = self->uses[line->number], number = (int)line->number, commas = count_commas(line);
    const char *first = skip_any(line->start, PADDING);
    bool is_row = commas > 0 && commas == self->commas;
    bool is_remark = (is_one_of(*first, "#%") || starts_with(first, "//")) && !is_row;
    const char *header = self->of_boards ? "id,board" : "id,moves";
    bool is_header = uses == 1 << LINE_HEADER && is_word(line->start, line->end, header);
    self->commas = is_header || (is_row && uses != 1 << LINE_HEADER) ? commas : 0;
    self->has_opener |= holds_any(line, "[{(=;#%/");
    if (uses & (WARNED | 1 << LINE_RECORD) || is_remark || !holds_a_word(line))
        return;
    EXPECT(uses, "silence", "line %d is dropped with no message", number);
    if (uses & (1 << LINE_COMMENT | 1 << LINE_CODE)) {
        EXPECT(self->has_opener, "silence", "nothing makes line %d a comment or code", number);
        return;
    }
    EXPECT(self->of_boards || !holds_a_game(line), "silence", "header line %d has a game", number);
    EXPECT(!(self->has_title && uses == 1 << LINE_TITLE), "silence", "line %d is a second title",
           number);
    self->has_title = true;
}

void expect_no_line_is_lost(const uint8_t *data, size_t size, flipdrop_format format)
{
    ledger self = {allocate(size + 2, 1), size + 1, .of_boards = format == FLIPDROP_FORMAT_BOARDS};
    flipdrop_reader *reader;
    flipdrop_batch *read;
    flipdrop_error error;
    fail_on_error(flipdrop_reader_from_memory(data, size, format, &reader));
    fail_on_error(flipdrop_batch_new(16, &read));
    reader_set_witness(reader, enter, &self);
    do {
        error = flipdrop_read(reader, read);
        for (size_t i = 0; i < read->note_count; i++)
            self.uses[read->notes[i].place.line] |= WARNED;
    } while (!read->last);

    /* An input that is refused has its message, and WTHOR has no lines. */
    source text = {
        .descriptor = -1, .memory = (const char *)data, .memory_left = size, .may_wait = true};
    if (!error && read->format != FLIPDROP_FORMAT_WTHOR && source_need(&text, 2) != SUPPLY_FAILED &&
        source_begin_text(&text))
        while (source_next_line(&text) == SUPPLY_READY)
            if (!text.line.resumes)
                check_line(&self, &text.line);
    source_free(&text);
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
    free(self.uses);
}
