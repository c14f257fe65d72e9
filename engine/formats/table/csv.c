/* CSV has no mark of its own, so this tells a header from a title or a line of code, and its
 * rows from other lines. */
#include "formats/table/table.h"

/* Brackets that do not pair up, or among code an assignment. */
static bool is_code(const chooser *judge, const text_line *name)
{
    int depth = 0;
    for (const char *at = name->start; at < name->end; at++)
        depth += is_one_of(*at, "[{(") - is_one_of(*at, "]})");
    return depth != 0 || (judge->kind->is_amid_code && contains_bytes(name, "="));
}

/* "f1_score" may be a name, but "f1f2" is a bad game. */
static bool has_one_digit(const text_line *name)
{
    int digits = 0;
    for (const char *at = name->start; at < name->end; at++)
        digits += is_digit(*at);
    return digits == 1;
}

/* Splits the line into the spare row, and gives its best name's rank, or NAME_DECOY if it is not a
 * header. */
static name_rank rank_names(table *self, const text_line *line, char delimiter)
{
    const chooser *judge = &self->chooser;
    const field_list *names = &self->spare.values;
    table_row_begin(&self->spare, place_at(line, line->start));
    if (csv_split(&self->spare, line, delimiter, false) || table_row_is_too_long(&self->spare))
        return NAME_DECOY;
    name_rank best = NAME_PLAIN;
    content holds = HOLDS_NOTHING;
    int words = 0, numbers = 0, gaps = 0;
    bool has_moves = false;
    for (int i = 0; i < names->count; i++) {
        text_line name = fields_text(names, i, i);
        name_rank rank = rank_of(judge, names, i);
        holds = content_of(judge, names, i);
        if ((holds >= HOLDS_POSITION || is_code(judge, &name)) &&
            !(judge->wanted && rank == NAME_EXACT))
            return NAME_DECOY;
        best = rank > best ? rank : best;
        has_moves |=
            holds > HOLDS_TEXT && !(holds == HOLDS_SQUARES && words > 1 && has_one_digit(&name));
        words += holds >= HOLDS_TEXT;
        numbers += holds == HOLDS_NUMBER;
        gaps += holds == HOLDS_NOTHING && i > 0;
    }
    /* One word and then empty fields is a title, as a spreadsheet pads it. */
    if (best == NAME_EXACT)
        return words > 1 || holds != HOLDS_NOTHING ? best : NAME_DECOY;
    bool is_header =
        words > 1 ? words >= numbers : words == 1 && names->count > 1 && !numbers && !gaps;
    return is_header && !has_moves ? best : NAME_DECOY;
}

/* Splits the line into the spare row, at whichever delimiter makes it most like a header. */
static csv_header read_header(table *self, const text_line *line)
{
    const table_kind *kind = self->chooser.kind;
    csv_header best = {.rank = NAME_DECOY};
    if (is_one_of(*skip_spaces(line->start), "[{(") || kind->classify(line) == HOLDS_POSITION)
        return best;
    int most = 0;
    /* Spaces separate names only if they are quoted, as R writes them. */
    for (const char *each = contains_bytes(line, "\" \"") ? ",;\t| " : ",;\t|"; *each; each++) {
        /* A header of one name is taken to have commas. */
        if (*each != ',' && find_byte(line->start, line->end, *each) == line->end)
            continue;
        name_rank rank = rank_names(self, line, *each);
        int count = self->spare.values.count;
        if (rank != NAME_DECOY && (rank == best.rank ? count > most : rank > best.rank)) {
            best = (csv_header){.delimiter = *each, .rank = rank};
            most = count;
        }
    }
    if (!best.delimiter)
        return best;
    rank_names(self, line, best.delimiter);
    /* "#,name" is a header, and "# id,moves" may be one, as numpy writes it. */
    const char *first = skip_any(line->start, " \""), *second = first + (*first != '\n');
    best.is_comment = is_comment(first) && *skip_any(second, " \"") != best.delimiter;
    best.is_prose = contains_bytes(line, ", ") || contains_bytes(line, "; ");
    best.is_sure =
        best.rank == NAME_EXACT && !best.is_comment && !(best.is_prose && kind->is_amid_code);
    return best;
}

/* A quoted name may hold a line break. But a title may have a stray quote, so the lines are only
 * remembered, and still read as usual. Returns the line with any that it completes. */
static text_line join_open_header(table *self, const text_line *line)
{
    text_store *kept = &self->open_header;
    bool goes_on = kept->size > 0, is_odd = has_odd_quotes(line->start, line->end);
    size_t length = (size_t)(line->end - line->start);
    char *added = (goes_on || is_odd) && self->draft->count == 0 &&
                          self->chooser.kind->classify(line) <= HOLDS_TEXT
                      ? text_store_extend(kept, length + 1)
                      : NULL;
    if (added)
        memcpy(added, line->start, length + 1);
    if (!added || (goes_on && is_odd))
        kept->size = 0;
    if (!added || !goes_on || !is_odd)
        return *line;
    return (text_line){.start = kept->bytes, .end = added + length, .number = line->number};
}

static bool pass_header(table *self, uint64_t first, uint64_t last)
{
    draft_account(self->draft, LINE_HEADER, first, last);
    return self->draft->past_title = true;
}

bool csv_take_header(table *self, const text_line *line)
{
    text_line whole = join_open_header(self, line);
    csv_header found = read_header(self, &whole);
    /* Once a file has a record or a likely header, only the name of the field begins another table.
     */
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
    bool is_first = (!self->draft->past_title || whole.start != line->start) &&
                    !self->chooser.kind->is_amid_code;
    bool is_plain = is_first || found.rank >= (found.is_prose ? NAME_EXACT : NAME_HINT);
    return is_plain && !found.is_comment && pass_header(self, line->number, line->number);
}

/* Whether the row, which is all of `line`, belongs under the header. */
static bool is_under_header(const table *self, const text_line *line, candidate chosen)
{
    const csv_header *header = &self->header;
    const table_row *row = &self->row;
    int count = row->values.count, empty = 0, moves = 0;
    bool fits = count == row->names.count, is_amid_code = self->chooser.kind->is_amid_code;
    /* One name may be a title, and a line with no quotes reads as well without it. */
    if (row->names.count == 1)
        return *skip_spaces(line->start) == '"';
    if (header->is_sure && fits)
        return true;
    for (int i = 0; i < count; i++) {
        content holds = content_of(&self->chooser, &row->values, i);
        empty += holds == HOLDS_NOTHING;
        moves += holds >= HOLDS_SQUARES;
    }
    bool is_remark = is_plain_filler(line->start);
    if (header->is_sure)
        return count > 1 && moves > 0 && !is_remark;
    /* Under what may be a title, a comment is one, and a line of moves is a transcript. */
    if (!fits || (header->is_prose && (is_remark || (moves == count && !is_amid_code))))
        return false;
    bool is_likely = empty + moves > 0 || (header->rank == NAME_HINT && !header->is_prose);
    return chosen.holds >= HOLDS_SQUARES || (is_likely && !is_amid_code && !self->chooser.wanted);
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
    return csv_take_header(self, line);
}

static table_outcome end_row(table *self, const text_line *line)
{
    table_row *row = &self->row;
    /* Only a row can span lines or have a fault. */
    bool may_be_other = row->place.line == line->number && !row->fault;
    if (may_be_other && is_empty(self, line))
        return self->header.is_sure && row->names.count > 1 ? TABLE_DONE : TABLE_DECLINED;
    if (repeats_header(row) && pass_header(self, row->place.line, line->number))
        return TABLE_DONE;
    while (table_row_is_wide(row) &&
           content_of(&self->chooser, &row->values, row->values.count - 1) == HOLDS_NOTHING)
        fields_drop_last(&row->values);
    candidate chosen = choose_field(&self->chooser, row);
    if (may_be_other) {
        bool is_row = is_under_header(self, line, chosen);
        /* What looked like a header was a title. */
        if (!is_row && !self->header.is_sure && !is_plain_filler(line->start) &&
            row->values.count != row->names.count)
            self->header.delimiter = 0;
        if (replaces_header(self, line, chosen))
            return TABLE_DONE;
        if (!is_row)
            return TABLE_DECLINED;
    }
    self->header.is_sure |= chosen.holds >= HOLDS_MOVE;
    return table_take_row(self, line->number, chosen);
}

table_outcome csv_read(table *self, const text_line *line)
{
    table_row *row = &self->row;
    bool is_first = !self->in_quotes;
    if (is_first)
        table_row_begin(row, place_at(line, line->start));
    row->has_header = true;
    bool is_open = csv_split(row, line, self->header.delimiter, self->in_quotes);
    /* In a comment, where a space goes before it, or in code, a quote need not have a partner. */
    if (is_open && is_first &&
        ((is_comment(skip_spaces(line->start)) &&
          contains_bytes(line, (char[]){self->header.delimiter, ' ', '"', 0})) ||
         (!self->header.is_sure && contains_bytes(line, "\"\"\""))))
        return TABLE_DECLINED;
    self->in_quotes = is_open && !table_row_is_too_long(row) && !line->cut;
    if (is_open && !self->in_quotes)
        table_row_spoil(row, row->place,
                        "a quote in this row is not closed within the limit of 1 MiB");
    return self->in_quotes ? TABLE_DONE : end_row(self, line);
}
