/* CSV has no mark of its own, so this tells a header from a title, a record or a line of code. */
#include "formats/table/table.h"

/* Brackets that do not pair up, or among code an assignment. */
static bool is_code(const table_kind *kind, const text_line *name)
{
    int depth = 0;
    for (const char *at = name->start; at < name->end; at++)
        depth += is_one_of(*at, "[{(") - is_one_of(*at, "]})");
    return depth != 0 || (kind->is_amid_code && contains_bytes(name, "="));
}

static csv_header judge_names(const choice *judge, const text_line *line, char delimiter)
{
    const table_kind *kind = judge->kind;
    document *from = judge->document;
    csv_header found = {.csv.delimiter = delimiter}, none = {0};
    from->count = 0;
    size_t length = (size_t)(line->end - line->start);
    if (!document_reserve(from, line, length < MAX_COLUMNS ? length : MAX_COLUMNS))
        return none;
    csv_split(&found.csv, from, line);
    if (found.csv.in_quotes || from->nodes[from->count - 1].fault)
        return none;
    int words = 0, numbers = 0, counted = 0, first = 0, number;
    bool has_decoy = false,
         has_traces = kind->has_traces && kind->has_traces(line->start, line->end);
    EACH_CHILD (cell, from->nodes + 1) {
        text_line name = text_of(from, cell);
        content holds = choice_classify(judge, cell);
        cell->key = cell->start;
        bool is_wanted = choice_naming(judge, cell);
        if (!is_wanted && (holds >= HOLDS_MOVES || is_code(kind, &name)))
            return none;
        found.is_named |= is_wanted || name_is(judge, cell, kind->names) ||
                          name_is(judge, cell, kind->lesser_names);
        has_traces |= holds == HOLDS_OPENING;
        has_decoy |= name_has(judge, cell, kind->decoys);
        words += holds >= HOLDS_TEXT && *skip_any(name.start, DIGITS " -.") != '\n';
        if (holds == HOLDS_NUMBER && scan_integer(name.start, &number)) {
            first = numbers++ ? first : number;
            counted += first <= 1 && number == first + numbers - 1;
        }
    }
    const node *row = &from->nodes[1];
    found.columns = (int)row->children;
    found.is_ragged = words + !row[1].holds < found.columns || numbers > 0;
    /* One word and then empty cells is a title, as a spreadsheet pads it. */
    bool has_names = words > 1
                         ? words >= numbers || found.is_named
                         : words && found.columns <= 2 && row[row->children].holds > HOLDS_NUMBER &&
                               (found.is_named || (found.columns == 2 && !numbers));
    /* pandas numbers the columns that have no names. But "1 2 3" may be a contest log. */
    found.is_plain =
        counted == numbers && numbers > (kind->has_numbers ? 1 : 3) && !kind->is_amid_code;
    bool is_header =
        has_names && (found.is_named || (!has_traces && (delimiter != ' ' || has_decoy)));
    return is_header || found.is_plain ? found : none;
}

csv_header header_read(const choice *judge, document *into, const text_line *line)
{
    csv_header best = {0};
    choice spare = *judge;
    spare.document = into;
    if (is_one_of(*skip_spaces(line->start), "[{("))
        return best;
    /* A title has spaces too, but it has capitals, and no underscores or quotes. */
    bool is_coded = *skip_until(line->start, "_\"") != '\n';
    bool has_spaces = *skip_until(line->start, ",;\t|") == '\n' &&
                      (is_coded || *skip_until(line->start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == '\n' ||
                       contains(line->start + 1, line->end, judge->kind->decoys));
    for (const char *each = has_spaces ? ", " : ",;\t|"; *each; each++) {
        csv_header found = judge_names(&spare, line, *each);
        if (found.is_named != best.is_named ? found.is_named : found.columns > best.columns)
            best = found;
    }
    if (!best.columns)
        return best;
    char delimiter = best.csv.delimiter;
    judge_names(&spare, line, delimiter);
    into->first = into->count;
    into->nodes[0] = (node){.kind = NODE_LIST, .start = (uint32_t)into->text.size};
    /* "#,name" is a header, and "# id,moves" may be one, as numpy writes it. */
    const char *first = skip_any(line->start, " \""), *second = first + (*first != '\n');
    bool is_remark = is_comment(first) && *skip_any(second, " \"") != delimiter;
    bool is_prose = contains_bytes(line, ", ") || contains_bytes(line, "; ");
    bool is_amid_code = judge->kind->is_amid_code;
    best.is_plain |= !is_remark && best.columns > 1 && (delimiter == ' ' ? is_coded : !is_prose) &&
                     (best.is_named || !is_amid_code ||
                      (!best.is_ragged && is_letter(*first) && delimiter != ' '));
    best.is_sure = best.is_named && best.columns > 1 && delimiter != ' ' && !is_remark &&
                   !(is_prose && is_amid_code);
    return is_remark && !best.is_named ? (csv_header){0} : best;
}

bool header_is_confirmed(const csv_header *self, const choice *judge, const text_line *line,
                         const node *row)
{
    const table_kind *kind = judge->kind;
    bool fits = (int)row->children == self->columns && !row[row->children].fault;
    int records = 0, moves = 0;
    EACH_CHILD (cell, row) {
        records += choice_classify(judge, cell) >= HOLDS_MOVE;
        moves += cell->holds >= HOLDS_MOVE && cell->holds != HOLDS_POSITION;
        fits &= self->csv.delimiter != ' ' || cell->holds >= HOLDS_MOVE ||
                !name_is(judge, cell, kind->names);
    }
    const char *first = skip_spaces(line->start);
    if (self->columns == 1)
        return *first == '"' || (records && (judge->wanted || !kind->is_amid_code));
    if (self->is_plain && self->csv.delimiter != ' ' && !kind->is_amid_code)
        return fits || (row->children > 1 && !is_comment(first));
    /* Under what may be a title, a comment is one, and a line of moves is a transcript. */
    return fits && records && !(is_comment(first) && is_space(first[1])) &&
           (moves < self->columns || kind->is_amid_code || self->is_plain);
}
