/* Hands lines to the readers of CSV and JSON, and gives out the records that they complete. */
#include "formats/table/table.h"

#include <stdlib.h>

void table_open(table *self, draft *record, const table_kind *kind, void *context)
{
    self->context = context;
    self->draft = record;
    self->choice = (choice){.kind = kind, .document = &self->document, .draft = record};
    /* A board is a list of rows, which may each have a line. */
    self->document.line_break = self->spare.line_break = kind->is_amid_code ? '\n' : ' ';
    self->json.rank = kind->is_amid_code ? 2 : 1;
}

void table_free(table *self)
{
    void *blocks[] = {self->document.text.bytes, self->document.store.bytes, self->spare.text.bytes,
                      self->spare.store.bytes,   self->last_line.bytes,      self->choice.wanted};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

void table_reject_field(table *self)
{
    draft_reject(self->draft, self->field->place, "the field '%s' does not hold %s",
                 quote_string(self->choice.field.text).text, self->choice.kind->record);
}

static void give_record(table *self, node *record)
{
    draft *out = self->draft;
    const node *end = record + record->size, *bad = record;
    self->record = record;
    self->field = record->is_partial ? NULL : choice_find_field(&self->choice, record);
    while (bad < end && (!bad->fault || (bad == self->field && bad->fault == CSV_TOO_WIDE)))
        bad++;
    if (bad < end || record->is_partial)
        draft_reject(out, (bad < end ? bad : record)->place, "%s",
                     bad < end ? bad->fault : TOO_LONG);
    else if (!self->field)
        draft_reject(out, record->place, "this row has no field '%s'",
                     quote_string(self->choice.field.text).text);
    else if (!out->note_count)
        self->choice.kind->read(self);
}

/* Gives out the next record of those that have ended, or else forgets them. */
static table_outcome give(table *self)
{
    document *from = &self->document;
    while (self->choice.is_made && self->next < from->count && !draft_is_due(self->draft)) {
        node *each = &from->nodes[self->next];
        bool is_record = choice_is_record(&self->choice, each);
        self->next += is_record ? each->size : choice_check_rival(&self->choice, each, NULL);
        if (is_record)
            give_record(self, each);
        else if (each->fault)
            draft_note(self->draft, FLIPDROP_FINDING, each->place, "%s", each->fault);
    }
    self->is_giving = self->choice.is_made && self->next < from->count;
    if (!self->is_giving) {
        document_drop(from);
        self->next = self->choice.weighed = from->count;
    }
    return draft_is_due(self->draft) ? TABLE_AGAIN : TABLE_DONE;
}

static void refuse_no_field(table *self)
{
    const document *from = &self->document;
    const choice *judge = &self->choice;
    const char *advice = "";
    const node *each = from->nodes + from->first, *end = from->nodes + from->count;
    for (; each < end && !each->fault; each++)
        if (!*advice && judge->kind->advise)
            advice = judge->kind->advise(self->draft, text_of(from, each).start);
    if (each < end)
        draft_refuse(self->draft, each->place, "%s", each->fault);
    else if (judge->wanted)
        draft_refuse(self->draft, WHOLE_INPUT, "no CSV column or JSON key named '%s' holds %s",
                     quote_string(judge->wanted).text, judge->kind->record);
    else
        draft_refuse(self->draft, WHOLE_INPUT, "no field holds %s; if one should, use %s%s",
                     judge->kind->record, ADVICE(self->draft, "", "field", "NAME"), advice);
}

/* Makes the choice, and looks for its rivals among all that is held before any record goes out. */
static void choose(table *self)
{
    choice *judge = &self->choice;
    choice_make(judge);
    node *each = self->document.nodes + self->next,
         *end = self->document.nodes + self->document.count;
    while (each < end && !self->draft->note_count) {
        bool is_record = choice_is_record(judge, each);
        if (is_record && each->depth > 1 && parent_of(each) < self->document.nodes + self->next)
            draft_refuse(self->draft, each->place, "more than 1 MiB of rows above lack this field");
        else if (is_record && !each->is_partial)
            choice_find_field(judge, each);
        each += is_record ? each->size : choice_check_rival(judge, each, NULL);
    }
}

/* Is called when a row or a value has ended. Unless `must`, they may be held back. A long list
 * that holds no field is dropped, since it may be a column that comes before the right one. */
static table_outcome settle(table *self, bool must)
{
    document *from = &self->document;
    choice *judge = &self->choice;
    if (!self->has_rows)
        self->next = judge->weighed = from->first;
    self->has_rows = self->draft->past_title = true;
    document_seal(from);
    if (!judge->is_made && !choice_weigh(judge) && !must && !document_is_full(from))
        return TABLE_DONE;
    if (!judge->is_made && judge->merit)
        choose(self);
    else if (!judge->is_made && !from->open)
        refuse_no_field(self);
    return give(self);
}

/* Records that are held back must go out before another reader's. */
static table_outcome decline(table *self, const text_line *line)
{
    bool holds_rows = self->document.count > self->document.first && !is_plain_filler(line->start);
    table_outcome outcome = holds_rows ? settle(self, true) : TABLE_DONE;
    return outcome == TABLE_DONE ? TABLE_DECLINED : outcome;
}

/* What looked like a header was a title. */
static void drop_header(table *self)
{
    if (self->header.is_plain) {
        text_line title = text_of(&self->document, &self->document.nodes[2]);
        draft_skip(self->draft, &title, title.start, title.end, true, "the header of a table");
    }
    if (self->header.columns)
        self->document.count = self->document.first = 0;
    self->header = (csv_header){0};
}

/* Among code, only a key shows that a bracket is JSON's. */
static bool begins_json(const table *self, const char *at)
{
    bool is_amid_code = self->choice.kind->is_amid_code;
    const char *first = skip_any(at, " \t["), *next = skip_spaces(first + (*first == '{'));
    if (*first == '{')
        return json_is_key(next) || (is_one_of(*next, is_amid_code ? "\"}\n" : "\"}\n'") &&
                                     (!is_amid_code || self->has_rows));
    return *at == '[' && !is_amid_code &&
           (is_one_of(*skip_any(first, DIGITS ", "), "\"'\n") || *skip_spaces(at + 1) == '[');
}

static table_outcome read_json(table *self, text_line *line)
{
    document *into = &self->document;
    table_outcome outcome = TABLE_DONE;
    while (outcome == TABLE_DONE) {
        const char *at = into->open ? line->at : skip_any(line->at, " \t,");
        if (!into->open && !begins_json(self, at)) {
            memset(line->start, ' ', (size_t)(at - line->start));
            line->at = line->start;
            return at == line->end ? TABLE_DONE : decline(self, line);
        }
        line->at = at;
        if (!document_reserve(into, line, 1) || !json_scan(&self->json, into, line))
            break;
        outcome = settle(self, false);
    }
    if (outcome == TABLE_DONE && line->at < line->end)
        draft_refuse(self->draft, place_at(line, line->at), TOO_LONG);
    return outcome;
}

/* A quoted name may hold a line break. But a title may have a stray quote, so that line is only
 * remembered, and still read as usual. Returns the line with any that it completes. */
static text_line join_open_line(table *self, const text_line *line)
{
    text_store *kept = &self->last_line;
    size_t before = kept->size, length = (size_t)(line->end - line->start);
    kept->size = 0;
    if (!has_odd_quotes(line->start, line->end) || !text_store_reserve(kept, before + length + 1))
        return *line;
    char *end = mempcpy(kept->bytes + before, line->start, length);
    *end = before ? '\n' : ' ';
    kept->size = before ? 0 : length + 1;
    return before ? (text_line){kept->bytes, end, kept->bytes, .number = line->number} : *line;
}

/* The header is the first row below any title. A line that may be either gives way to a wider
 * or plainer one, and otherwise waits for the row below it to decide. */
static bool take_header(table *self, const text_line *line)
{
    text_line whole = join_open_line(self, line);
    const csv_header found = header_read(&self->choice, &self->spare, &whole),
                     *last = &self->header;
    bool is_better = !last->is_plain || found.csv.delimiter != last->csv.delimiter ||
                     found.columns > last->columns ||
                     (found.is_named && (last->is_ragged || found.columns < last->columns));
    if (!found.columns || !is_better)
        return false;
    drop_header(self);
    document unused = self->document;
    self->document = self->spare;
    self->spare = unused;
    self->header = found;
    return true;
}

static table_outcome read_row(table *self, text_line *line)
{
    document *into = &self->document;
    csv_header *header = &self->header;
    if (!document_reserve(into, line, (size_t)header->columns + 1)) {
        draft_refuse(self->draft, place_at(line, line->at), TOO_LONG);
        return TABLE_AGAIN;
    }
    const node *row = &into->nodes[into->open ? into->open : into->count];
    csv_row kind = csv_read(&header->csv, into, line);
    if (kind == CSV_OPEN)
        return TABLE_DONE;
    header->is_sure = header->is_sure ||
                      (kind == CSV_ROW && header_is_confirmed(header, &self->choice, line, row));
    if (kind == CSV_ROW && header->is_sure) {
        line->at = line->end;
        settle(self, false);
        return self->is_giving ? TABLE_AGAIN : TABLE_DONE;
    }
    into->count -= row->size;
    into->text.size = row->start;
    if (kind == CSV_SPARE && (header->is_sure || header->is_plain))
        return TABLE_DONE;
    if (!header->is_sure && !is_plain_filler(line->start))
        drop_header(self);
    return decline(self, line);
}

static table_outcome read_line(table *self, text_line *line)
{
    csv_header *header = &self->header;
    if (header->csv.in_quotes || (header->is_sure && !line->cut && !line->resumes))
        return read_row(self, line);
    const char *first = skip_any(line->start, " \t,"), *brace = skip_any(first, " \t[");
    bool follows_brace = self->lone_brace.line && json_is_key(first);
    bool is_row =
        header->is_sure || (header->is_plain && is_one_of(header->csv.delimiter, ";\t|") &&
                            find_byte(first, line->end, header->csv.delimiter) < line->end);
    if (self->document.open || line->at > line->start ||
        (!is_row && (follows_brace || begins_json(self, first)))) {
        drop_header(self);
        if (follows_brace && document_reserve(&self->document, line, 1))
            document_add(&self->document, NODE_OBJECT, self->lone_brace);
        self->json.expects = follows_brace ? JSON_KEY : self->json.expects;
        self->lone_brace.line = 0;
        return read_json(self, line);
    }
    if (*first != '\n')
        self->lone_brace = starts_with(brace, "{") && *skip_spaces(brace + 1) == '\n'
                               ? place_at(line, brace)
                               : WHOLE_INPUT;
    if (line->cut || line->resumes || self->has_rows || self->draft->count > 0)
        return decline(self, line);
    if (take_header(self, line))
        return header->is_sure || header->is_plain ? TABLE_DONE : TABLE_DECLINED;
    return header->columns ? read_row(self, line) : TABLE_DECLINED;
}

table_outcome table_read(table *self, text_line *line)
{
    document *from = &self->document;
    table_outcome outcome = self->is_giving ? give(self) : TABLE_DONE;
    if (outcome != TABLE_DONE || (line && line->at == line->end && line->at > line->start))
        return outcome;
    if (line)
        return read_line(self, line);
    if (self->header.csv.in_quotes)
        csv_cut_short(&self->header.csv, from,
                      "a quote is never closed, so the rest of the file is one bad record");
    else if (from->open)
        json_cut_short(&self->json, from);
    return from->count > from->first ? settle(self, true) : TABLE_DONE;
}
