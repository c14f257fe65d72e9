/* Games and positions in the rows of a table. */
#include "formats/othello/games.h"
#include "formats/othello/moves.h"

#include <limits.h>

#define MOVES_NAMES "moves transcript kifu gamemoves movelist movesequence movehistory movestring"
#define POSITION_NAMES "board position obf"
#define OTHER_NAMES                                                              \
    .hints = "move transcript kifu game sequence history record board position", \
    .decoys = "best legal valid possible next last",                             \
    .lists = "games positions records rows items data"
/* The plainest come first, since "player" and "color" may be about something else. */
#define SIDE_NAMES                                                                             \
    "sidetomove tomove toplay stm playertomove turn side currentplayer nextplayer mover next " \
    "player color colour"
#define NOT_SIDE_NAMES \
    "winner win won result outcome black white winnercolor winnercolour lastplayer lastmover"

static content classify_position(const text_line *text)
{
    return position_find(text->start) ? HOLDS_POSITION : HOLDS_TEXT;
}

static content classify_game(const text_line *text)
{
    const char *at = text->start;
    while (at < text->end && !is_letter(*at) && is_one_of(*at, PADDING DIGITS "[().:\n"))
        at++;
    if (at < text->end && begins_game(at + (*at == '+')))
        return count_squares(at + 2, text->end) ? HOLDS_RECORD : HOLDS_MOVE;
    if (position_find(text->start))
        return HOLDS_POSITION;
    /* The moves may follow a name. */
    for (; text->end - at > 6; at++)
        if (is_one_of(*at, " \t:=") && begins_game(at + 1) && count_squares(at + 1, at + 7) == 3)
            return HOLDS_RECORD;
    return may_be_a_title(text->start, text->end) ? HOLDS_TEXT : HOLDS_SQUARES;
}

static content classify_numbers(const text_line *text)
{
    return numbers_claims(text->start) || starts_with(text->start, "[\n") ? HOLDS_RECORD
                                                                          : HOLDS_TEXT;
}

const table_kind *rows_kind(flipdrop_format format)
{
    static const table_kind games = {"a game (f5d6c3) or a position",
                                     MOVES_NAMES " " POSITION_NAMES, classify_game, OTHER_NAMES};
    static const table_kind positions = {"a position", POSITION_NAMES, classify_position,
                                         OTHER_NAMES};
    static const table_kind numbers = {"a list of numbers", MOVES_NAMES " squares actions",
                                       classify_numbers, OTHER_NAMES};
    return format == FLIPDROP_FORMAT_OBF       ? &positions
           : format == FLIPDROP_FORMAT_SQUARES ? &numbers
                                               : &games;
}

static text_line as_one_line(const table *rows, text_line field)
{
    for (char *at = field.start; (at = memchr(at, '\n', (size_t)(field.end - at)));) {
        field.is_joined = rows->row.place.line < rows->last_line;
        *at = ' ';
    }
    return field;
}

/* The side to move is in the same field, or in one named for it, or else in the next. */
static void read_position(game_reader *self, const text_line *field, const char *at, int index)
{
    const table_row *row = &self->table->row;
    position_read(self, field, at);
    int best_order = INT_MAX, side;
    int best = name_order(&row->names, index + 1, NOT_SIDE_NAMES) < 0 ? index + 1 : -1;
    for (int i = 0; self->lacks_side && i < row->values.count; i++) {
        int order = name_order(&row->names, i, SIDE_NAMES);
        if (order >= 0 && order < best_order &&
            position_scan_side(fields_text(&row->values, i, i).start, &side)) {
            best = i;
            best_order = order;
        }
    }
    text_line text = fields_text(&row->values, best, best);
    if (self->lacks_side)
        position_read_side(self, &text);
}

/* A position with its side, and then a field named for moves, is a game and its set-up. */
static bool read_setup(game_reader *self)
{
    const table *rows = self->table;
    const field_list *values = &rows->row.values;
    int start = 0, moves = values->count - 1;
    while (start < moves && content_of(&rows->chooser, values, start) != HOLDS_POSITION)
        start++;
    while (moves > start && name_order(&rows->row.names, moves, MOVES_NAMES) < 0)
        moves--;
    text_line field = as_one_line(rows, fields_text(values, start, start));
    const char *position = start < moves ? position_find(field.start) : NULL;
    if (position)
        read_position(self, &field, position, start);
    if (!position || self->lacks_side || self->draft->game.length > 0)
        return self->draft->open = false;
    /* The table's warning, that one of the two is left out, no longer holds. */
    self->draft->note_count = 0;
    field = as_one_line(rows, fields_text(values, moves, moves));
    transcript_add_moves(self->draft, &field, skip_any(field.start, " ["), field.end);
    games_warn_once(
        self, WARNED_SETUP, rows->row.place,
        "the moves are played from the position before them; to read one alone, use --field");
    return true;
}

/* The table has a better message for this than the reader of transcripts has. */
static bool is_other_text(const text_line *field)
{
    const char *at = skip_any(field->start, PADDING "[]");
    return at < field->end && !count_squares(at, field->end) && !numbers_claims(at);
}

static void read_value(game_reader *self)
{
    text_line field = as_one_line(self->table, self->table->value);
    bool has_moves = self->format == FLIPDROP_FORMAT_TRANSCRIPT;
    if (has_moves && field.start < field.end && transcript_read_packed(self, &field))
        return;
    const char *position = position_find(field.start);
    if (self->format == FLIPDROP_FORMAT_SQUARES)
        numbers_read_game(self, &field);
    else if (position)
        read_position(self, &field, position, self->table->index);
    else if (has_moves && !is_other_text(&field))
        transcript_read_game(self, &field);
}

void rows_read(game_reader *self)
{
    if (self->format == FLIPDROP_FORMAT_GAMES)
        self->format = FLIPDROP_FORMAT_TRANSCRIPT;
    if (!(self->table->has_rival && self->format == FLIPDROP_FORMAT_TRANSCRIPT && read_setup(self)))
        read_value(self);
    position_finish(self);
}
