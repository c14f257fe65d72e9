#include "formats/table/fields.h"

#include <stdlib.h>

typedef struct field {
    size_t start, end; /* in the list's text, where a '\n' follows each */
    flipdrop_place place;
} field;

void fields_clear(field_list *self)
{
    self->text.size = self->index.size = 0;
    self->text.overflowed = self->index.overflowed = false;
    self->count = 0;
}

void fields_begin(field_list *self, flipdrop_place place, const char *at, const char *end)
{
    /* The first field has a '\n' before it too, since readers may look one byte back. */
    size_t size = (size_t)(end - at), is_first = self->text.size == 0;
    char *text = text_store_extend(&self->text, is_first + size + 1);
    field *added = text ? text_store_extend(&self->index, sizeof *added) : NULL;
    if (!added)
        return;
    *added = (field){self->text.size - 1 - size, self->text.size - 1, place};
    self->count++;
    text[0] = text[is_first + size] = '\n';
    memcpy(text + is_first, at, size);
}

void fields_add(field_list *self, const char *at, const char *end)
{
    size_t size = (size_t)(end - at);
    char *text = self->index.overflowed ? NULL : text_store_extend(&self->text, size);
    if (!text)
        return;
    *(char *)mempcpy(text - 1, at, size) = '\n';
    ((field *)self->index.bytes)[self->count - 1].end += size;
}

void fields_drop_last(field_list *self)
{
    if (self->count == 0)
        return;
    self->text.size = ((field *)self->index.bytes)[--self->count].start;
    self->index.size -= sizeof(field);
}

text_line fields_text(const field_list *self, int first, int last)
{
    static const char nothing[TEXT_MARGIN] = "\n";
    const field *fields = (const field *)self->index.bytes;
    if (first < 0 || last >= self->count)
        return (text_line){.start = (char *)nothing, .end = (char *)nothing, .at = nothing};
    char *start = self->text.bytes + fields[first].start;
    return (text_line){.start = start,
                       .end = self->text.bytes + fields[last].end,
                       .at = start,
                       .number = fields[first].place.line,
                       .skipped = fields[first].place.column - 1};
}

void table_row_begin(table_row *row, flipdrop_place place)
{
    fields_clear(&row->values);
    row->place = place;
    row->fault = NULL;
}

void table_row_spoil(table_row *row, flipdrop_place place, const char *fault)
{
    if (row->fault)
        return;
    row->fault = fault;
    row->fault_place = place;
}

bool table_row_is_too_long(const table_row *row)
{
    return row->values.text.overflowed || row->values.index.overflowed ||
           row->names.text.overflowed || row->names.index.overflowed;
}

void table_row_free(table_row *row)
{
    free(row->names.text.bytes);
    free(row->names.index.bytes);
    free(row->values.text.bytes);
    free(row->values.index.bytes);
}

/* Adds the rest of a quoted field, and returns its end, or NULL if it goes on to the next line. */
static const char *add_quoted(field_list *into, const text_line *line, const char *at)
{
    for (;;) {
        const char *stop = find_byte(at, line->end, '"');
        /* The end of the line, and the first of two quotes, are part of the field. */
        bool is_kept = stop == line->end || stop[1] == '"';
        fields_add(into, at, stop + is_kept);
        if (stop == line->end)
            return NULL;
        if (!is_kept)
            return stop + 1;
        at = stop + 2;
    }
}

bool csv_split(table_row *row, const text_line *line, char delimiter, bool in_quotes)
{
    for (const char *at = line->start, *end; at <= line->end; at = end + 1, in_quotes = false) {
        if (!in_quotes) {
            at = skip_any(at, " ");
            if (*at != '"') {
                end = find_byte(at, line->end, delimiter);
                fields_begin(&row->values, place_at(line, at), at, end);
                continue;
            }
            at++;
            fields_begin(&row->values, place_at(line, at), at, at);
        }
        if (!(at = add_quoted(&row->values, line, at)))
            return true;
        /* Text after a closing quote is kept, as in "Big" Al. But across lines it shows that
         * two stray quotes have swallowed the rows between them. */
        end = find_byte(at, line->end, delimiter);
        if (in_quotes && skip_spaces(at) < end)
            table_row_spoil(row, place_at(line, at),
                            "text follows a quote that closes a field from an earlier line");
        fields_add(&row->values, at, end);
    }
    return false;
}
