/* Nothing is dropped in silence. Where a record has a line to itself, each line that holds a game,
 * and each row under a header, must begin a record or have a message. */
#include "formats/stream/source.h"
#include "fuzz/core/verdict.h"
#include "fuzz/readers/readers.h"
#include "program/program.h"

#include <stdlib.h>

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

/* Two cells, the first of them a number. */
static bool is_plain_row(const text_line *line)
{
    const char *comma = skip_any(line->start + (*line->start == '#'), DIGITS);
    return *comma == ',' && comma > line->start && is_digit(comma[-1]) &&
           *skip_until(comma + 1, ",") == '\n';
}

static void check_lines(source *text, const bool *is_answered, bool of_boards)
{
    bool is_in_table = false;
    /* Past a quote or a bracket, a record may have many lines. */
    while (source_next_line(text) == SUPPLY_READY &&
           *skip_until(text->line.start, "\"[{(") == '\n') {
        const text_line *line = &text->line;
        bool is_comment_line = is_comment(skip_any(line->start, PADDING));
        bool is_record =
            is_in_table ? is_plain_row(line) : !of_boards && !is_comment_line && holds_a_game(line);
        EXPECT(!is_record || is_answered[line->number], "silence",
               "line %d is dropped with no message", (int)line->number);
        is_in_table |= line->number == 1 &&
                       is_word(line->start, line->end, of_boards ? "id,board" : "id,moves");
    }
}

void expect_no_line_is_lost(const uint8_t *data, size_t size, flipdrop_format format)
{
    bool *is_answered = allocate(size + 2, sizeof *is_answered);
    flipdrop_reader *reader;
    flipdrop_batch *read;
    flipdrop_error error;
    fail_on_error(flipdrop_reader_from_memory(data, size, format, &reader));
    fail_on_error(flipdrop_reader_set_side(reader, FLIPDROP_BLACK));
    fail_on_error(flipdrop_batch_new(16, &read));
    do {
        error = flipdrop_read(reader, read);
        for (size_t i = 0; i < read->note_count; i++)
            is_answered[read->notes[i].place.line] = true;
        for (size_t i = 0; i < read->count; i++)
            is_answered[read->records[i].place.line] = true;
    } while (!read->last);

    /* An input that is refused has its message. */
    bool of_boards = format == FLIPDROP_FORMAT_BOARDS;
    source text = {
        .descriptor = -1, .memory = (const char *)data, .memory_left = size, .may_wait = true};
    if (!error && (of_boards || read->format == FLIPDROP_FORMAT_TRANSCRIPT) &&
        source_need(&text, 2) != SUPPLY_FAILED && source_begin_text(&text))
        check_lines(&text, is_answered, of_boards);
    source_free(&text);
    flipdrop_batch_free(read);
    flipdrop_reader_free(reader);
    free(is_answered);
}
