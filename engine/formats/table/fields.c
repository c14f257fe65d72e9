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

void fields_begin(field_list *self, flipdrop_place place)
{
    /* The first field has a '\n' before it too, since readers may look one byte back. */
    size_t size = self->text.size ? 1 : 2;
    char *text = text_store_extend(&self->text, size);
    field *added = text ? text_store_extend(&self->index, sizeof *added) : NULL;
    if (!added)
        return;
    memset(text, '\n', size);
    *added = (field){self->text.size - 1, self->text.size - 1, place};
    self->count++;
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

bool csv_split(table_row *row, const text_line *line, char delimiter, bool in_quotes)
{
    for (const char *at = line->start;; at++) {
        bool spans_lines = in_quotes;
        if (!in_quotes) {
            at = skip_any(at, " ");
            in_quotes = *at == '"';
            at += in_quotes;
            fields_begin(&row->values, place_at(line, at));
        }
        while (in_quotes) {
            const char *stop = find_byte(at, line->end, '"');
            in_quotes = stop == line->end || stop[1] == '"';
            fields_add(&row->values, at, stop + in_quotes);
            if (stop == line->end)
                return true;
            at = stop + 1 + in_quotes;
        }
        /* Text after a closing quote is kept, as in "Big" Al. But across lines it shows that
         * two stray quotes have swallowed the rows between them. */
        const char *end = find_byte(at, line->end, delimiter);
        if (spans_lines && skip_spaces(at) < end)
            table_row_spoil(row, place_at(line, at),
                            "text follows a quote that closes a field from an earlier line");
        fields_add(&row->values, at, end);
        if (end == line->end)
            return false;
        at = end;
    }
}
