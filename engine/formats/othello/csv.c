/* Finds the column of moves in a CSV file of transcripts. */
#include "formats/othello/games.h"
#include "formats/othello/moves.h"

enum { MAX_NAMED_FIELDS = 64 };

typedef struct field {
    const char *start, *end; /* `start` is NULL past the last */
} field;

static field field_at(const char *at, const text_line *line, char delimiter)
{
    const char *rest = skip_any(at, " ");
    /* A doubled quote closes one quoted run and opens the next. */
    while (*rest == '"' && *(rest = skip_until(rest + 1, "\"")) == '"')
        rest++;
    const char *end = memchr(rest, delimiter, (size_t)(line->end - rest));
    return (field){at, end ? end : line->end};
}

static field next_field(field last, const text_line *line, char delimiter)
{
    return last.end == line->end ? (field){0} : field_at(last.end + 1, line, delimiter);
}

static bool names_moves(field name)
{
    static const char *const words[] = {"move", "transcript", "kifu"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (contains(name.start, name.end, words[i]))
            return true;
    return false;
}

static csv_header split_header(const text_line *line, char delimiter)
{
    csv_header header = {.delimiter = delimiter, .column = -1};
    for (field name = field_at(line->start, line, delimiter); name.start;
         name = next_field(name, line, delimiter), header.fields++)
        if (header.fields < MAX_NAMED_FIELDS && names_moves(name))
            header.named |= UINT64_C(1) << header.fields;
    return header;
}

bool csv_take_header(csv_header *self, const text_line *line)
{
    csv_header best = {.fields = 1};
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        csv_header header = split_header(line, *delimiter);
        if (header.fields > best.fields)
            best = header;
    }
    if (best.delimiter)
        *self = best;
    return best.delimiter != 0;
}

static bool is_named(const csv_header *self, int index)
{
    return index < MAX_NAMED_FIELDS && self->named >> index & 1;
}

static bool begins_with_moves(field value)
{
    const char *word = skip_any(value.start, " \"'");
    return count_squares(word, word + 2) && count_moves(word, word_end(word));
}

/* Ids and openings hold squares too, so the name counts most, then beginning with
 * moves, and only then the number of squares. */
static int likeness(const csv_header *self, int index, field value)
{
    int squares = count_squares(value.start, value.end);
    if (squares == 0)
        return 0;
    return squares +
           FLIPDROP_MAX_RECORD_BYTES * (2 * is_named(self, index) + begins_with_moves(value));
}

/* -1 if no field holds moves, or if each move has a field to itself. */
static int choose_column(const csv_header *self, const text_line *line)
{
    int best = -1, best_likeness = 0, index = 0, singles = 0, longest = 0;
    for (field value = field_at(line->start, line, self->delimiter); value.start;
         value = next_field(value, line, self->delimiter), index++) {
        int squares = count_squares(value.start, value.end), like = likeness(self, index, value);
        singles += squares == 1;
        longest = squares > longest ? squares : longest;
        if (like > best_likeness) {
            best = index;
            best_likeness = like;
        }
    }
    return singles > 1 && longest == 1 ? -1 : best;
}

/* The only field whose name suggests moves, or -1. */
static int named_column(const csv_header *self)
{
    return self->named && !(self->named & (self->named - 1)) ? __builtin_ctzll(self->named) : -1;
}

bool csv_find_moves(csv_header *self, const text_line *line, const char **start, const char **end)
{
    if (!self->delimiter)
        return false;
    int column = self->column >= 0 ? self->column : choose_column(self, line);
    if (column < 0 && !count_squares(line->start, line->end))
        column = named_column(self);
    if (column < 0)
        return false;
    field moves = {0};
    int fields = 0;
    for (field value = field_at(line->start, line, self->delimiter); value.start;
         value = next_field(value, line, self->delimiter)) {
        if (fields++ == column)
            moves = value;
        /* The header may be only a title with a comma, so it takes a name to ignore moves. */
        else if (!is_named(self, column) && begins_with_moves(value))
            return false;
    }
    if (!moves.start || fields != self->fields)
        return false;
    *start = skip_any(moves.start, " \"'");
    *end = moves.end;
    /* One move shows too little, since the next rows may have one in each field. */
    if (self->column < 0 && count_squares(*start, *end) > 1)
        self->column = column;
    return count_squares(*start, *start + 2) || !names_moves(moves);
}

const char *csv_find_longer(const csv_header *self, const text_line *line, int count)
{
    if (!self->delimiter)
        return NULL;
    for (field value = field_at(line->start, line, self->delimiter); value.start;
         value = next_field(value, line, self->delimiter))
        if (begins_with_moves(value) && count_squares(value.start, value.end) > count)
            return value.start;
    return NULL;
}
