#include "formats/table/choice.h"

/* The field with the highest score is read, and one that scores 0 never is. A field with the
 * right name comes first even if it is empty, unless it is a number, which is a count. */
static const uint8_t SCORES[][CONTENTS] = {
    /* nothing, number, text, objects, squares, move, position, record */
    [NAME_PLAIN] = {0, 0, 0, 0, 1, 3, 5, 6},
    [NAME_HINT] = {0, 0, 0, 2, 2, 4, 8, 9},
    [NAME_EXACT] = {10, 0, 7, 7, 10, 11, 12, 13},
};

static const candidate NO_FIELD = {.index = -1};

/* A name without its case, spaces and punctuation, so that "Move list" is "move_list". */
static excerpt simplify(const char *at, const char *end)
{
    excerpt name = {{0}};
    for (size_t length = 0; at < end && length + 1 < sizeof name.text; at++)
        if (is_letter(*at) || is_digit(*at) || (uint8_t)*at > 0x7f)
            name.text[length++] = lower(*at);
    return name;
}

static excerpt name_of(const field_list *names, int index)
{
    text_line name = fields_text(names, index, index);
    return simplify(name.start, name.end);
}

int name_order(const field_list *names, int index, const char *list)
{
    excerpt name = name_of(names, index);
    return find_word(name.text, strchr(name.text, 0), list);
}

static bool has_part(excerpt name, const char *list)
{
    return contains(name.text, strchr(name.text, 0), list);
}

name_rank rank_of(const chooser *self, const field_list *names, int index)
{
    excerpt name = name_of(names, index);
    if (self->wanted)
        return strcmp(name.text, simplify(self->wanted, strchr(self->wanted, 0)).text) ? NAME_DECOY
                                                                                       : NAME_EXACT;
    if (name_order(names, index, self->kind->names) >= 0)
        return NAME_EXACT;
    if (has_part(name, self->kind->decoys))
        return NAME_DECOY;
    return has_part(name, self->kind->hints) && !has_part(name, "opening") ? NAME_HINT : NAME_PLAIN;
}

content content_of(const chooser *self, const field_list *fields, int index)
{
    text_line text = fields_text(fields, index, index);
    while (text.start < text.end && is_one_of(*text.start, " \t\r\n"))
        text.start++;
    if (text.start == text.end)
        return HOLDS_NOTHING;
    const char *end = text.start + is_one_of(*text.start, "+-");
    while (is_digit(*end) || *end == '.')
        end++;
    if (end > text.start && is_digit(end[-1]) && skip_spaces(end) == text.end)
        return HOLDS_NUMBER;
    content found = self->kind->classify(&text);
    if (*text.start != '[' || (self->kind->is_amid_code && found == HOLDS_RECORD))
        return found;
    return contains_bytes(&text, "\":") ? HOLDS_OBJECTS : found;
}

static candidate weigh_as(const chooser *self, const table_row *row, int index, name_rank rank)
{
    content holds = content_of(self, &row->values, index);
    int score = self->wanted && rank == NAME_EXACT ? 1 : SCORES[rank][holds];
    return (candidate){index, score, rank, holds};
}

static candidate weigh(const chooser *self, const table_row *row, int index)
{
    return weigh_as(self, row, index,
                    table_row_is_wide(row) ? NAME_PLAIN : rank_of(self, &row->names, index));
}

candidate best_field(const chooser *self, const table_row *row, int except)
{
    candidate best = NO_FIELD;
    ptrdiff_t longest = 0;
    for (int i = 0; i < row->values.count; i++) {
        candidate field = i == except ? NO_FIELD : weigh(self, row, i);
        text_line text = fields_text(&row->values, i, i);
        bool wins_tie =
            field.holds == HOLDS_RECORD && best.score > 0 && text.end - text.start > longest;
        if (field.score + wins_tie > best.score) {
            best = field;
            longest = text.end - text.start;
        }
    }
    return best;
}

candidate choose_field(const chooser *self, const table_row *row)
{
    const struct settled *settled = &self->settled;
    int count = row->values.count;
    if (!settled->is_made || table_row_is_wide(row))
        return best_field(self, row, -1);
    if (row->has_header)
        return settled->index < count ? weigh_as(self, row, settled->index, settled->rank)
                                      : NO_FIELD;
    /* JSON's keys may come in any order. */
    for (int i = 0; i < count; i++) {
        int index = (settled->index + i) % count;
        if (strcmp(name_of(&row->names, index).text, settled->name.text) == 0)
            return weigh_as(self, row, index, settled->rank);
    }
    /* Joined files may name the field differently. */
    candidate best = best_field(self, row, -1);
    return best.rank == NAME_EXACT || row->names.count == 0 ? best : NO_FIELD;
}

int last_of_spread(const chooser *self, const table_row *row, candidate chosen)
{
    bool is_unnamed =
        table_row_is_wide(row) || (!self->settled.is_made && chosen.rank != NAME_EXACT);
    bool may_spread = self->settled.is_spread || (is_unnamed && chosen.holds == HOLDS_MOVE) ||
                      (table_row_is_wide(row) && chosen.holds == HOLDS_SQUARES);
    int last = chosen.index;
    for (int i = last + 1; may_spread && chosen.holds != HOLDS_POSITION && i < row->values.count;
         i++) {
        text_line text = fields_text(&row->values, i, i);
        const char *move = skip_spaces(text.start);
        candidate next = weigh(self, row, i);
        if (next.holds >= HOLDS_SQUARES && next.rank == chosen.rank &&
            skip_spaces(move + 2) == text.end)
            last = i;
    }
    return last;
}

static bool is_rival(const table_row *row, candidate other, candidate chosen, bool is_spread)
{
    /* A position beside a game may be its start. */
    if (other.holds == HOLDS_POSITION && chosen.holds != HOLDS_POSITION)
        return !has_part(name_of(&row->names, other.index), "final end");
    if (other.rank == NAME_EXACT || chosen.rank == NAME_EXACT)
        return other.rank == NAME_EXACT && other.holds >= HOLDS_SQUARES;
    return other.holds >=
           (is_spread || chosen.holds == HOLDS_POSITION ? HOLDS_POSITION : HOLDS_MOVE);
}

int settle_choice(chooser *self, const table_row *row, candidate chosen, bool is_spread)
{
    struct settled *settled = &self->settled;
    if (!settled->is_made &&
        (is_spread || chosen.holds >= (chosen.rank == NAME_EXACT ? HOLDS_MOVE : HOLDS_POSITION)))
        *settled = (struct settled){true,         is_spread,   settled->is_final,
                                    chosen.index, chosen.rank, name_of(&row->names, chosen.index)};
    candidate other = settled->is_final ? NO_FIELD : best_field(self, row, chosen.index);
    int rival = other.index >= 0 && is_rival(row, other, chosen, is_spread || settled->is_spread)
                    ? other.index
                    : -1;
    settled->is_final |= rival >= 0 || (chosen.rank == NAME_EXACT && chosen.holds == HOLDS_RECORD);
    return rival;
}
