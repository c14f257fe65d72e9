#include "formats/table/table.h"

#include <inttypes.h>
#include <stdlib.h>

static excerpt quote_name(const table *self, int index)
{
    text_line name = fields_text(&self->row.names, index, index);
    return quote(name.start, name.end);
}

static void reject_missing(table *self)
{
    const chooser *judge = &self->chooser;
    const char *part = self->row.has_header ? "column" : "key";
    const char *name = judge->wanted ? judge->wanted : judge->settled.name.text;
    if (*name)
        draft_reject(self->draft, self->row.place, "this row has no %s '%s'", part,
                     quote(name, strchr(name, 0)).text);
    else
        draft_reject(self->draft, self->row.place,
                     "no %s holds %s; if one should, name it with --field", part,
                     judge->kind->record);
}

/* In a row of the wrong length, the record must be the only one, or under its name. */
static bool is_misaligned(const table *self, candidate chosen)
{
    const table_row *row = &self->row;
    if (table_row_is_wide(row))
        return best_field(&self->chooser, row, chosen.index).holds >= HOLDS_POSITION;
    return row->has_header && row->values.count < row->names.count &&
           !self->chooser.settled.is_spread &&
           (chosen.index < 0 || (self->header.rank == NAME_EXACT && chosen.rank != NAME_EXACT));
}

static table_outcome take_value(table *self, candidate chosen)
{
    const table_row *row = &self->row;
    int last = last_of_spread(&self->chooser, row, chosen);
    int rival = table_row_is_wide(row)
                    ? -1
                    : settle_choice(&self->chooser, row, chosen, last > chosen.index);
    if (rival >= 0)
        draft_note(self->draft, FLIPDROP_WARNING, row->place,
                   "'%s' is read, but '%s' may be meant; choose with --field",
                   quote_name(self, chosen.index).text, quote_name(self, rival).text);
    self->has_rival |= rival >= 0;
    self->index = last;
    text_line *value = &self->value;
    *value = fields_text(&row->values, chosen.index, last);
    for (char *at = value->start; (at = memchr(at, '\r', (size_t)(value->end - at)));)
        *at = ' ';
    return TABLE_VALUE;
}

static table_outcome take_row(table *self, uint64_t last_line, candidate chosen)
{
    const table_row *row = &self->row;
    draft *record = self->draft;
    self->has_rows = true;
    self->has_values |= chosen.index >= 0 || row->fault;
    self->due_count = record->count + 1;
    self->last_line = last_line;
    if (row->fault)
        draft_reject(record, row->fault_place, "%s", row->fault);
    else if (table_row_is_too_long(row))
        draft_reject(record, row->place, TOO_LONG);
    else if (is_misaligned(self, chosen))
        draft_reject(record, row->place, "the row has %d fields, but the header has %d",
                     row->values.count, row->names.count);
    else if (chosen.index < 0)
        reject_missing(self);
    else if (chosen.holds == HOLDS_OBJECTS)
        (record->count ? draft_reject : draft_refuse)(
            record, row->place, "'%s' is a list of objects, where %s is expected",
            quote_name(self, chosen.index).text, self->chooser.kind->record);
    else
        return take_value(self, chosen);
    return TABLE_AGAIN;
}

static bool pass_header(table *self, const text_line *line)
{
    draft_account(self->draft, LINE_HEADER, line->number, line->number);
    return self->draft->past_title = true;
}

bool table_take_header(table *self, const text_line *line)
{
    csv_header found = header_read(&self->chooser, line, &self->spare);
    const csv_header *last = &self->header;
    bool has_header =
        last->is_sure || (last->delimiter && last->rank == NAME_HINT && !last->is_prose);
    bool needs_name = self->draft->count > 0 || has_header || found.is_comment;
    if (found.rank < (needs_name ? NAME_EXACT : NAME_PLAIN) ||
        (last->is_sure && (found.is_comment || self->spare.values.count == 1)))
        return false;
    field_list old = self->row.names;
    self->row.names = self->spare.values;
    self->spare.values = old;
    self->header = found;
    self->chooser.settled = (struct settled){0};
    bool is_first = !self->draft->past_title && !self->chooser.kind->is_amid_code;
    bool is_plain = is_first || found.rank >= (found.is_prose ? NAME_EXACT : NAME_HINT);
    return is_plain && !found.is_comment && pass_header(self, line);
}

/* A spreadsheet writes an empty row as delimiters, and Markdown rules off its header. Under
 * one name, "" is a row. */
static bool is_empty(const table *self, const text_line *line)
{
    if (self->header.delimiter == '|' && *skip_any(line->start, " |-:") == '\n')
        return true;
    for (int i = 0; i < self->row.values.count; i++)
        if (*skip_spaces(fields_text(&self->row.values, i, i).start) != '\n')
            return false;
    return self->row.names.count > 1 || !contains_bytes(line, "\"");
}

static bool repeats_header(const table_row *row)
{
    const text_store *names = &row->names.text, *values = &row->values.text;
    return values->size == names->size && memcmp(values->bytes, names->bytes, names->size) == 0;
}

/* A row with no record may be the true header, below a title, or that of a joined file. */
static bool replaces_header(table *self, const text_line *line, candidate chosen)
{
    if (chosen.holds >= HOLDS_SQUARES ||
        (self->header.is_sure && chosen.index >= 0 && chosen.holds == HOLDS_NOTHING))
        return false;
    for (int i = 0; self->header.is_sure && i < self->row.values.count; i++)
        if (content_of(&self->chooser, &self->row.values, i) == HOLDS_NUMBER)
            return false;
    return table_take_header(self, line);
}

static table_outcome end_csv_row(table *self, const text_line *line)
{
    table_row *row = &self->row;
    bool is_one_line = row->place.line == line->number;
    if (is_one_line && !row->fault && is_empty(self, line))
        return self->header.is_sure && row->names.count > 1 ? TABLE_DONE : TABLE_DECLINED;
    if (is_one_line && repeats_header(row) && pass_header(self, line))
        return TABLE_DONE;
    while (table_row_is_wide(row) &&
           content_of(&self->chooser, &row->values, row->values.count - 1) == HOLDS_NOTHING)
        fields_drop_last(&row->values);
    candidate chosen = choose_field(&self->chooser, row);
    if (is_one_line && !row->fault) {
        bool is_row = header_has_row(&self->header, &self->chooser, row, line, chosen);
        if (!is_row && !self->header.is_sure && !is_plain_filler(line->start) &&
            row->values.count != row->names.count)
            self->header.delimiter = 0;
        if (replaces_header(self, line, chosen))
            return TABLE_DONE;
        if (!is_row)
            return TABLE_DECLINED;
    }
    self->header.is_sure |= chosen.holds >= HOLDS_MOVE;
    return take_row(self, line->number, chosen);
}

static table_outcome read_csv(table *self, const text_line *line)
{
    table_row *row = &self->row;
    const char *first = skip_spaces(line->start);
    bool is_first = !self->in_quotes;
    if (is_first)
        table_row_begin(row, place_at(line, line->start));
    row->has_header = true;
    bool is_open = csv_split(row, line, self->header.delimiter, self->in_quotes);
    /* In a comment, where a space goes before it, or in code, a quote need not have a partner. */
    if (is_open && is_first &&
        ((is_comment(first) &&
          contains_bytes(line, (char[]){self->header.delimiter, ' ', '"', 0})) ||
         (!self->header.is_sure && contains_bytes(line, "\"\"\""))))
        return TABLE_DECLINED;
    self->in_quotes = is_open && !table_row_is_too_long(row) && !line->cut;
    if (is_open && !self->in_quotes)
        table_row_spoil(row, row->place,
                        "a quote in this row is not closed within the limit of 1 MiB");
    return self->in_quotes ? TABLE_DONE : end_csv_row(self, line);
}

/* An array under a key such as "games" holds the rows, unless its object is a row itself. */
static void consider_list(table *self, const text_line *line)
{
    const table_row *row = &self->row;
    int last = row->names.count - 1;
    if (!name_is_listed(&row->names, last, self->chooser.kind->lists) || row->fault ||
        self->json.has_tried_list || !is_one_of(*skip_spaces(line->at), "{[\"\n") ||
        rank_of(&self->chooser, &row->names, last) == NAME_EXACT)
        return;
    self->json.has_tried_list = true;
    if (best_field(&self->chooser, row, -1).holds >= HOLDS_MOVE)
        return;
    draft_account(self->draft, LINE_CODE, row->place.line, line->number);
    json_enter_list(&self->json);
}

static table_outcome read_json(table *self, text_line *line)
{
    table_row *row = &self->row;
    json_event event;
    while ((event = json_scan(&self->json, row, line)) == JSON_ARRAY)
        consider_list(self, line);
    /* What looked like a header was a title. */
    if (self->header.delimiter &&
        (self->json.objects || self->json.list_depth || event == JSON_ROW)) {
        self->header = (csv_header){0};
        self->chooser.settled = (struct settled){0};
    }
    if (event == JSON_OUTSIDE) {
        memset(line->start, ' ', (size_t)(line->at - line->start));
        line->at = line->start;
    }
    if (event != JSON_ROW)
        return event == JSON_OUTSIDE ? TABLE_DECLINED : TABLE_DONE;
    /* A row that is cut short ends before the line that shows it. */
    uint64_t last_line = line->number - (line->at == line->start);
    bool is_wrapper = self->json.follows_list && !row->fault;
    candidate chosen =
        is_wrapper ? best_field(&self->chooser, row, -1) : choose_field(&self->chooser, row);
    if (!is_wrapper || chosen.holds >= HOLDS_POSITION)
        return take_row(self, last_line, chosen);
    draft_account(self->draft, LINE_CODE, row->place.line, line->number);
    return TABLE_AGAIN;
}

table_outcome table_read(table *self, text_line *line)
{
    /* The last row gives a record even if its field's reader found none. */
    if (self->draft->count < self->due_count) {
        draft_reject(self->draft, place_at(&self->value, self->value.start),
                     "the field '%s' does not hold %s", quote_name(self, self->index).text,
                     self->chooser.kind->record);
        return TABLE_AGAIN;
    }
    if (self->due_count) {
        draft_account(self->draft, LINE_RECORD, self->row.place.line, self->last_line);
        self->due_count = 0;
        if (self->row.has_header)
            return TABLE_DONE;
    }
    bool is_csv = self->header.is_sure && self->row.names.count > 1 && !line->cut && !line->resumes;
    if (self->in_quotes || is_csv)
        return read_csv(self, line);
    if (self->json.objects || self->json.list_depth || line->at > line->start)
        return read_json(self, line);

    const char *first = skip_spaces(line->start);
    if (self->lone_brace.line && json_is_key(first))
        json_begin_row(&self->json, &self->row, self->lone_brace);
    self->lone_brace.line = *first == '\n' ? self->lone_brace.line : 0;
    table_outcome outcome =
        self->json.objects || is_one_of(*first, "{[],") ? read_json(self, line) : TABLE_DECLINED;
    if (outcome != TABLE_DECLINED || line->cut || line->resumes)
        return outcome;
    const char *brace = skip_any(first, " \t[,");
    if (*brace == '{' && *skip_spaces(brace + 1) == '\n')
        self->lone_brace = place_at(line, brace);
    if (self->header.delimiter)
        return read_csv(self, line);
    return self->draft->count == 0 && table_take_header(self, line) ? TABLE_DONE : TABLE_DECLINED;
}

void table_finish(table *self, uint64_t last_line)
{
    flipdrop_place place = self->row.place;
    if (self->in_quotes || self->json.objects) {
        draft_reject(self->draft, place, "%s, so all down to line %" PRIu64 " is one bad record",
                     self->in_quotes ? "a quote is never closed" : "the object is cut short",
                     last_line);
        draft_account(self->draft, LINE_RECORD, place.line, last_line);
    } else if (self->json.arrays && self->json.has_rows) {
        draft_note(self->draft, FLIPDROP_FINDING, WHOLE_INPUT,
                   "the file is cut short: its array has no ']'");
    }
    self->in_quotes = false;
    self->json.objects = self->json.arrays = 0;
    if (self->has_rows && !self->has_values)
        draft_refuse(self->draft, WHOLE_INPUT, "no row holds %s", self->chooser.kind->record);
}

void table_free(table *self)
{
    free(self->chooser.wanted);
    table_row_free(&self->row);
    table_row_free(&self->spare);
}
