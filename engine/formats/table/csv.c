/* Splits CSV into cells. Once the document has a header, they take its names as their keys. */
#include "formats/table/document.h"

const char CSV_TOO_WIDE[] = "the row has more fields than the header";

/* Adds the rest of a quoted cell, and returns its end, or NULL if it goes on in the next line. */
static const char *add_quoted(document *into, const text_line *line, const char *at)
{
    for (;;) {
        const char *stop = find_byte(at, line->end, '"');
        bool is_doubled = stop < line->end && stop[1] == '"';
        document_append(into, at, stop + is_doubled);
        if (stop == line->end) {
            document_append(into, &into->line_break, &into->line_break + 1);
            into->nodes[into->count - 1].is_joined = true;
            return NULL;
        }
        if (!is_doubled)
            return stop + 1;
        at = stop + 2;
    }
}

/* Adds what is left of a cell, and returns its end. The last column takes the rest of the line,
 * since a game or a board is often written there without quotes. */
static const char *end_cell(csv_reader *self, document *into, const text_line *line, const char *at)
{
    const char *end = find_byte(at, line->end, self->delimiter);
    /* Text after a closing quote is kept, as in "Big" Al. But across lines it shows that two
     * stray quotes have swallowed the rows between them. */
    if (self->in_quotes && skip_spaces(at) < end)
        document_spoil(into, "text follows the quote that closes this field on a later line");
    uint32_t columns = into->first > 1 ? into->first - 2 : MAX_COLUMNS;
    bool is_last = into->nodes[into->open].children == columns;
    if (is_last && end < line->end &&
        *skip_any(end, (char[]){' ', '"', self->delimiter, 0}) != '\n') {
        document_spoil(into, CSV_TOO_WIDE);
        end = line->end;
    }
    document_append(into, at, end);
    document_end_text(into);
    self->in_quotes = false;
    return is_last ? line->end : end;
}

void csv_split(csv_reader *self, document *into, const text_line *line)
{
    const char *at = line->start;
    if (!self->in_quotes)
        document_add(into, NODE_OBJECT, place_at(line, at));
    if (!self->in_quotes && self->has_index &&
        find_byte(at, line->end, self->delimiter) < line->end)
        at = find_byte(at, line->end, self->delimiter) + 1;
    for (; at <= line->end; at = end_cell(self, into, line, at) + 1) {
        bool is_quoted = self->in_quotes || *(at = skip_any(at, " ")) == '"';
        /* The header is node 1, and its names follow it. */
        uint32_t name = 2 + into->nodes[into->open].children;
        into->key = name < into->first ? into->nodes[name].start : 0;
        if (!self->in_quotes)
            document_add(into, NODE_TEXT, place_at(line, at += is_quoted));
        if (is_quoted && !(at = add_quoted(into, line, at))) {
            self->in_quotes = true;
            return;
        }
    }
    document_close(into);
}

void csv_cut_short(csv_reader *self, document *into, const char *fault)
{
    document_spoil(into, fault);
    document_end_text(into);
    document_close(into);
    self->in_quotes = false;
}

csv_row csv_read(csv_reader *self, document *into, const text_line *line)
{
    const node *header = &into->nodes[1],
               *row = &into->nodes[into->open ? into->open : into->count];
    csv_split(self, into, line);
    /* R names every column but the first, in which it numbers the rows. */
    if (!self->in_quotes && row->ordinal == 0 && row->place.line == line->number &&
        row[row->children].fault == CSV_TOO_WIDE && starts_with(line->start, "\"1\"") &&
        header[1].place.column == 2) {
        self->has_index = true;
        into->count -= row->size;
        into->text.size = row->start;
        csv_split(self, into, line);
    }
    bool is_one_line = row->place.line == line->number;
    /* In a comment or in code, a quote need not have a partner. */
    bool is_text = self->in_quotes && is_one_line &&
                   (starts_with(line->start, "# ") || contains_bytes(line, " \"\"\""));
    if (self->in_quotes && !is_text && !document_is_full(into) && !line->cut)
        return CSV_OPEN;
    if (self->in_quotes)
        csv_cut_short(self, into, "a quote in this row is not closed within 1 MiB");
    size_t size = row->end - row->start;
    bool is_repeat = size == header->end - header->start &&
                     memcmp(text_of(into, row).start, text_of(into, header).start, size) == 0;
    /* A spreadsheet writes an empty row as delimiters, and Markdown rules off its header. Under
     * one name, "" is a row. */
    const char *first =
        header->children > 1 ? skip_any(line->start, PADDING) : skip_any(line->start, " \t,;");
    if (is_repeat ||
        (is_one_line && *(self->delimiter == '|' ? skip_any(first, " |-:") : first) == '\n'))
        return CSV_SPARE;
    /* A comment is a row if it has a cell for each column. */
    if (!is_one_line ||
        (row->children > 1 && row->children == header->children && !row[row->children].fault))
        return CSV_ROW;
    bool is_sentence =
        row->children == 1 && header->children > 1 && *skip_until(first, " `") != '\n';
    return is_text || is_sentence || (*first != '"' && is_plain_filler(first)) ? CSV_TEXT : CSV_ROW;
}
