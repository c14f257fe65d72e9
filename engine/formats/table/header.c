#include "formats/table/header.h"

/* Brackets that do not pair up, or among code an assignment. */
static bool is_code(const chooser *judge, const text_line *name)
{
    int depth = 0;
    for (const char *at = name->start; at < name->end; at++)
        depth += is_one_of(*at, "[{(") - is_one_of(*at, "]})");
    return depth != 0 || (judge->kind->is_amid_code && contains_bytes(name, "="));
}

/* The rank of the line's best name, or NAME_DECOY if it is not a header. */
static name_rank rank_names(const chooser *judge, const text_line *line, char delimiter,
                            table_row *split)
{
    const field_list *names = &split->values;
    table_row_begin(split, place_at(line, line->start));
    if (is_one_of(*skip_spaces(line->start), "[{(") || csv_split(split, line, delimiter, false) ||
        table_row_is_too_long(split))
        return NAME_DECOY;
    name_rank best = NAME_PLAIN;
    content most = HOLDS_NOTHING, last = HOLDS_NOTHING;
    int words = 0, numbers = 0, gaps = 0;
    for (int i = 0; i < names->count; i++) {
        text_line name = fields_text(names, i, i);
        name_rank rank = rank_of(judge, names, i);
        last = content_of(judge, names, i);
        if ((last >= HOLDS_POSITION || is_code(judge, &name)) &&
            !(judge->wanted && rank == NAME_EXACT))
            return NAME_DECOY;
        best = rank > best ? rank : best;
        most = last > most ? last : most;
        words += last >= HOLDS_TEXT;
        numbers += last == HOLDS_NUMBER;
        gaps += last == HOLDS_NOTHING && i > 0;
    }
    /* A spreadsheet pads a title with empty fields. Only a sure header may have a name such as
     * "f1_score", which may be moves. */
    if (best == NAME_EXACT)
        return words > 1 || last != HOLDS_NOTHING ? best : NAME_DECOY;
    /* A line of a Markdown table ends with a bar. */
    return names->count > 1 && words > numbers && most == HOLDS_TEXT && gaps <= (delimiter == '|')
               ? best
               : NAME_DECOY;
}

csv_header header_read(const chooser *judge, const text_line *line, table_row *names)
{
    csv_header best = {.rank = NAME_DECOY};
    int most = 0;
    for (const char *each = ",;\t|"; *each; each++) {
        /* A header of one name is taken to have commas. */
        if (*each != ',' && find_byte(line->start, line->end, *each) == line->end)
            continue;
        name_rank rank = rank_names(judge, line, *each, names);
        if (rank != NAME_DECOY &&
            (rank == best.rank ? names->values.count > most : rank > best.rank)) {
            best = (csv_header){.delimiter = *each, .rank = rank};
            most = names->values.count;
        }
    }
    if (!best.delimiter || judge->kind->classify(line) == HOLDS_POSITION)
        return (csv_header){.rank = NAME_DECOY};
    rank_names(judge, line, best.delimiter, names);
    /* "#,name" is a header, and "# id,moves" may be one, as numpy writes it. */
    const char *first = skip_any(line->start, " \""), *second = first + (*first != '\n');
    best.is_comment = is_comment(first) && *skip_any(second, " \"") != best.delimiter;
    best.is_prose = contains_bytes(line, ", ") || contains_bytes(line, "; ");
    best.is_sure = best.rank == NAME_EXACT && !best.is_comment &&
                   !(best.is_prose && judge->kind->is_amid_code);
    return best;
}

bool header_has_row(const csv_header *self, const chooser *judge, const table_row *row,
                    const text_line *line, candidate chosen)
{
    int count = row->values.count, empty = 0, moves = 0;
    bool fits = count == row->names.count, is_amid_code = judge->kind->is_amid_code;
    /* One name may be a title, and a line with no quotes reads as well without it. */
    if (row->names.count == 1)
        return *skip_spaces(line->start) == '"';
    if (self->is_sure && fits)
        return true;
    for (int i = 0; i < count; i++) {
        content holds = content_of(judge, &row->values, i);
        empty += holds == HOLDS_NOTHING;
        moves += holds >= HOLDS_SQUARES;
    }
    bool is_remark = is_plain_filler(line->start);
    if (self->is_sure)
        return count > 1 && moves > 0 && !is_remark;
    /* Under what may be a title, a comment is one, and a line of moves is a transcript. */
    if (!fits || (self->is_prose && (is_remark || (moves == count && !is_amid_code))))
        return false;
    bool is_likely = empty + moves > 0 || (self->rank == NAME_HINT && !self->is_prose);
    return chosen.holds >= HOLDS_SQUARES || (is_likely && !is_amid_code && !judge->wanted);
}
