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

/* In a row of the wrong length, the record must be under its name, or be the only one. */
static bool is_misaligned(const table *self, candidate chosen)
{
    const table_row *row = &self->row;
    const chooser *judge = &self->chooser;
    if (!table_row_is_wide(row))
        return row->has_header && row->values.count < row->names.count &&
               !judge->settled.is_spread &&
               (chosen.index < 0 || (self->header.rank == NAME_EXACT && chosen.rank != NAME_EXACT));
    /* However the rest has shifted, the last field goes with the last name, as "best_move". */
    bool ends_in_decoy = rank_of(judge, &row->names, row->names.count - 1) == NAME_DECOY;
    int last = last_of_spread(judge, row, chosen);
    content rival = ends_in_decoy || last > chosen.index ? HOLDS_POSITION : HOLDS_SQUARES;
    return best_field(judge, row, chosen.index).holds >= rival ||
           (ends_in_decoy && last == row->values.count - 1);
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

table_outcome table_take_row(table *self, uint64_t last_line, candidate chosen)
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

/* An array under a key such as "games" holds the rows, unless its object is a row itself. */
static void consider_list(table *self, const text_line *line)
{
    const table_row *row = &self->row;
    int last = row->names.count - 1;
    const char *first = skip_spaces(line->at);
    bool is_one_move = first[0] == '"' && line->end - first > 3 && first[3] == '"';
    if (name_order(&row->names, last, self->chooser.kind->lists) < 0 || row->fault ||
        self->json.has_tried_list || !is_one_of(*first, "{[\"\n") || is_one_move ||
        rank_of(&self->chooser, &row->names, last) == NAME_EXACT)
        return;
    self->json.has_tried_list = true;
    if (best_field(&self->chooser, row, -1).holds >= HOLDS_MOVE)
        return;
    draft_account(self->draft, LINE_CODE, row->place.line, line->number);
    json_enter_list(&self->json);
}

/* What json.dump makes of a list of games: [["f5", ...], ...] or ["f5d6...", "d3c5...", ...]. */
static bool is_list_of_games(const table *self, const text_line *line, const char *at)
{
    if (*at != '[' || self->chooser.kind->is_amid_code || self->draft->count > 0 ||
        self->json.arrays || line->resumes)
        return false;
    at = skip_spaces(at + 1);
    if (*at == '[' && (at[1] == '"' || is_digit(at[1])))
        return self->chooser.kind->classify(&(text_line){.start = (char *)at, .end = line->end}) ==
               HOLDS_RECORD;
    for (int games = 0; games < 2; games++) {
        if (*at != '"')
            return false;
        text_line text = {.start = (char *)at + 1, .end = (char *)skip_until(at + 1, "\"")};
        if (text.end == line->end || self->chooser.kind->classify(&text) != HOLDS_RECORD)
            return false;
        at = skip_any(text.end + 1, ", ");
    }
    return true;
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
        return table_take_row(self, last_line, chosen);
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
        return csv_read(self, line);
    if (self->json.objects || self->json.list_depth || line->at > line->start)
        return read_json(self, line);

    const char *first = skip_spaces(line->start);
    if (is_list_of_games(self, line, first)) {
        json_enter_list(&self->json);
        line->at = first + 1;
        return read_json(self, line);
    }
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
        return csv_read(self, line);
    return self->draft->count == 0 && csv_take_header(self, line) ? TABLE_DONE : TABLE_DECLINED;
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
    free(self->open_header.bytes);
    table_row_free(&self->row);
    table_row_free(&self->spare);
}
