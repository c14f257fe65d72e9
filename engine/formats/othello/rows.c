/* Games and positions in the records of a table. */
#include "formats/othello/games.h"

#define MOVES_NAMES "moves transcript kifu gamemoves movelist movesequence movehistory movestring"
#define POSITION_NAMES "board position obf"
/* Parts of names. */
#define DECOYS "best legal valid possible next last"
#define NOT_SIDES "winn won victor loser last prev result outcome opp return"
#define START_NAMES "start init setup"

static content classify_moves(int count, int first)
{
    bool opens = is_opening(8, first) || is_opening(6, first);
    return count == 1 ? (opens ? HOLDS_OPENING : HOLDS_MOVE) : opens ? HOLDS_RECORD : HOLDS_MOVES;
}

/* The text must be moves, their numbers and a result, so that no sentence is a game. */
static content classify_transcript(const char *at)
{
    int count = 0;
    uint8_t first = FLIPDROP_UNREADABLE;
    while (*(at = skip_any(at, PADDING ".:[]()")) != '\n') {
        const char *end = word_end(at);
        int moves = count_moves(at, end);
        if (moves && !count)
            scan_move(at + (*at == '+'), &first);
        if (moves ? first == FLIPDROP_UNREADABLE : skip_any(at, DIGITS "+-/*") < end)
            return HOLDS_TEXT;
        count += moves;
        at = end;
    }
    return count == 1 || first < FLIPDROP_PASS ? classify_moves(count, first) : HOLDS_TEXT;
}

static content classify_numbers(const char *at)
{
    int count = count_numbers(at, BETWEEN_NUMBERS), first = -1;
    at = skip_any(at, BETWEEN_NUMBERS);
    if (!count || !is_whole_number(at, skip_until(at, BETWEEN_NUMBERS), &first) || first > 64)
        return count == 1 ? HOLDS_NUMBER : HOLDS_TEXT;
    int on_6x6 = first < 0 ? FLIPDROP_PASS : first / 6 * 8 + first % 6;
    return classify_moves(count, first < 0 || is_opening(6, on_6x6) ? on_6x6 : first);
}

static content classify_text(const choice *judge, const node *text)
{
    const char *at = text_of(judge->document, text).start;
    return judge->kind->has_numbers ? classify_numbers(at) : classify_transcript(at);
}

static bool is_single(content holds)
{
    return holds == HOLDS_MOVE || holds == HOLDS_OPENING;
}

/* The text that holds the move of a list's element: itself, or an object's only such field. It
 * is NULL if there is none, or if the object is a record of its own. */
static const node *move_of(const choice *judge, const node *element)
{
    const node *found = NULL;
    if (element->kind != NODE_OBJECT)
        return element->kind == NODE_TEXT ? element : NULL;
    EACH_FIELD (each, element) {
        content holds = each->kind == NODE_TEXT ? classify_text(judge, each) : HOLDS_GROUP;
        if (is_single(holds) && name_is(judge, each, "move square action"))
            return each;
        if (holds < HOLDS_MOVE || is_digit(*text_of(judge->document, each).start) ||
            name_has(judge, each, DECOYS))
            continue;
        if (found || !is_single(holds) || name_is(judge, each, MOVES_NAMES))
            return NULL;
        found = each;
    }
    return found;
}

/* A position may be a list of rows or of squares. Under a fitting name it may be damaged. */
static bool holds_position(const choice *judge, const node *value)
{
    int squares = 0;
    for (const node *each = value; each < value + value->size && squares <= 65; each++)
        squares += each->kind == NODE_TEXT   ? position_count(text_of(judge->document, each).start)
                   : each->kind == NODE_LIST ? 0
                                             : 99;
    if (value->kind != NODE_TEXT)
        return is_board(squares) && value->children >= 6;
    /* The side to move may count as one more. */
    return (is_board(squares) || is_board(squares - 1) ||
            (value->end - value->start >= 30 &&
             name_has(judge, value, POSITION_NAMES " " START_NAMES))) &&
           position_find(text_of(judge->document, value).start);
}

/* A list of moves may be damaged, if most of it is moves or its name is a known one. */
static content classify_list(const choice *judge, const node *list)
{
    const node *first = move_of(judge, list + 1);
    content opening = first ? classify_text(judge, first) : HOLDS_GROUP;
    if (!is_single(opening))
        return HOLDS_GROUP;
    /* Objects that each have a position are records, and their move is only a label. */
    EACH_FIELD (each, list + 1)
        if (holds_position(judge, each) && !name_is(judge, list, MOVES_NAMES))
            return HOLDS_GROUP;
    bool is_named = name_is(judge, list, MOVES_NAMES);
    uint32_t moves = 0;
    EACH_CHILD (element, list) {
        const node *move = move_of(judge, element);
        content holds = move ? classify_text(judge, move) : HOLDS_GROUP;
        /* No reply is an opening, so two openings are two games. */
        if (holds >= HOLDS_MOVES ||
            (element->ordinal == 1 && holds == HOLDS_OPENING && holds == opening && !is_named))
            return HOLDS_GROUP;
        moves += is_single(holds) || (move && is_named);
    }
    if (2 * moves <= list->children)
        return HOLDS_GROUP;
    return list->children == 1 ? opening : opening == HOLDS_OPENING ? HOLDS_RECORD : HOLDS_MOVES;
}

static content classify_position(const choice *judge, const node *value)
{
    return holds_position(judge, value) ? HOLDS_POSITION
           : value->kind == NODE_TEXT   ? HOLDS_TEXT
                                        : HOLDS_GROUP;
}

static content classify_game(const choice *judge, const node *value)
{
    content holds = (value->kind == NODE_LIST ? classify_list : classify_text)(judge, value);
    return holds < HOLDS_OPENING && holds_position(judge, value) ? HOLDS_POSITION : holds;
}

enum { NO_SIDE = -1, UNCLEAR_SIDE = -2 };

/* A colour, or a truth value under a name that has the colour. Programs disagree on the rest. */
static int side_in(const choice *judge, const node *field)
{
    text_line text = text_of(judge->document, field);
    const char *at = skip_any(text.start, " [");
    int side, truth = find_word(at, skip_name(at), "true false yes no");
    if (truth >= 0 && field->kind == NODE_TEXT && name_has(judge, field, "black white"))
        return name_has(judge, field, "white") ^ (truth & 1);
    if (truth >= 0 || is_whole_number(at, text.end, &side))
        return truth >= 0 || (side >= -1 && side <= 2) ? UNCLEAR_SIDE : NO_SIDE;
    if (*at == '\n' || field->holds >= HOLDS_MOVE)
        return NO_SIDE;
    /* "black_player" is someone's name. */
    if ((at = position_scan_side(at, &side)) && *skip_any(at, " .") == '\n')
        return name_has(judge, field, "black white") ? NO_SIDE
               : field->kind == NODE_TEXT            ? side
                                                     : UNCLEAR_SIDE;
    return name_has(judge, field, "tomove toplay turn side") ? UNCLEAR_SIDE : NO_SIDE;
}

/* How plainly a field states the side to move. A "turn" of 1 may be a count, a "player" may be
 * either of the two, and a colour right after the position may be the winner. */
static int rank_side(const table *rows, const node *field, int side)
{
    const choice *judge = &rows->choice;
    int rank = name_has(judge, field, "tomove toplay") || name_is(judge, field, "stm") ? 4
               : name_has(judge, field, "turn side mover next")                        ? 3
               : name_has(judge, field, "player color colour")                         ? 2
                                                               : field == sibling_of(rows->field);
    if (!rank || name_has(judge, field, NOT_SIDES) ||
        (parent_of(field) > rows->record && name_has(judge, parent_of(field), NOT_SIDES)))
        return 0;
    return side == UNCLEAR_SIDE && rank < 4 ? rank > 1 : rank;
}

/* The side to move is a field of the record, or else of what the record lies in. */
static void read_side(game_reader *self)
{
    const choice *judge = &self->table->choice;
    const node *found = NULL;
    int best = 0, side = NO_SIDE;
    for (const node *scope = self->table->record; scope->depth && !best; scope = parent_of(scope)) {
        if (scope != self->table->record && (scope->kind == NODE_LIST || scope->is_keyed))
            continue;
        EACH_FIELD (each, scope) {
            int stated = side_in(judge, each);
            int rank = stated == NO_SIDE ? 0 : rank_side(self->table, each, stated);
            stated = rank == 1 && each->key && stated != self->side ? UNCLEAR_SIDE : stated;
            if (rank > best || (rank && rank == best && stated != side)) {
                side = rank > best ? stated : UNCLEAR_SIDE;
                best = rank;
                found = each;
            }
        }
    }
    /* The other columns of a table that was too long to be turned into rows are out of reach. */
    const node *list = parent_of(self->table->record);
    if (side == NO_SIDE && self->lacks_side && list->is_partial && list->is_keyed &&
        list->depth > 1 && self->table->field == self->table->record)
        draft_refuse(self->draft, list->place, "columns above 1 MiB cannot be joined; write rows");
    int own = self->lacks_side ? NO_SIDE : self->draft->game.side;
    if (own != NO_SIDE)
        side = best > 2 && side == !own ? UNCLEAR_SIDE : own;
    self->lacks_side = side == NO_SIDE;
    self->draft->game.side = side == FLIPDROP_WHITE;
    if (side == UNCLEAR_SIDE && (self->side != FLIPDROP_SIDE_UNUSED || self->draft->game.length))
        draft_refuse(
            self->draft, found->place,
            ADVICE(
                self->draft,
                "'%s' leaves the side to move unclear; write X or O there, or rename it and use ",
                "side", "X"),
            choice_name(judge, found).text);
}

/* The position beside the moves that may be their start, or NULL. */
static const node *find_start(game_reader *self)
{
    const choice *judge = &self->table->choice;
    const node *found = NULL, *rival = NULL;
    int best = 0;
    EACH_FIELD (each, self->table->record) {
        if (each->holds != HOLDS_POSITION || name_has(judge, each, DECOYS " final end after"))
            continue;
        int rank =
            name_has(judge, each, START_NAMES) ? 3 : 1 + name_is(judge, each, POSITION_NAMES);
        rival = rank == best ? each : rank > best ? NULL : rival;
        found = rank > best ? each : found;
        best = rank > best ? rank : best;
    }
    if (rival)
        draft_refuse(self->draft, rival->place,
                     "the moves may start from '%s' or from '%s'; name the right one 'start'",
                     choice_name(judge, found).text, choice_name(judge, rival).text);
    return found;
}

/* The next of the columns over which a game is spread, or NULL. One with no name is always so. */
static const node *next_column(const table *rows, const node *cell)
{
    const document *from = &rows->document;
    if (!(cell = sibling_of(cell)) || cell->kind != NODE_TEXT)
        return NULL;
    bool goes_on = !rows->choice.is_spread          ? from->first > 1 && *key_of(from, cell) == '\n'
                   : is_numbered(from, rows->field) ? is_numbered(from, cell)
                                                    : (is_single(cell->holds) || !cell->holds) &&
                                                          !name_has(&rows->choice, cell, DECOYS);
    return goes_on ? cell : NULL;
}

/* Adds the moves of the field: a text, a list, or the first of several columns. */
static void add_moves(game_reader *self)
{
    const table *rows = self->table;
    const node *field = rows->field;
    bool is_list = field->kind != NODE_TEXT, is_whole = !is_list && !next_column(rows, field);
    flipdrop_place padding = {0};
    for (const node *each = !is_list          ? field
                            : field->size > 1 ? field + 1
                                              : NULL;
         each; each = is_list ? sibling_of(each) : next_column(rows, each)) {
        const node *move = move_of(&rows->choice, each);
        text_line text = text_of(&rows->document, move ? move : each);
        const char *at = skip_any(text.start, " [("), *end = move ? trim_end(at, text.end) : at + 1;
        /* The last of a list may be no move, but a word such as "resign". */
        bool is_last_word = is_list && each->ordinal && !sibling_of(each) && move &&
                            *skip_until(at, DIGITS) == '\n' && !count_moves(at, end);
        if (self->format == FLIPDROP_FORMAT_SQUARES)
            numbers_add(self->draft, &text, &padding);
        else if (is_whole)
            transcript_add_moves(self->draft, &text, at, text.end);
        else if (!is_last_word)
            add_word(self->draft, &text, at, end);
    }
}

/* Plays the moves from the position beside them, or returns false if that is where they end: it
 * then has a disc on the square of the first. */
static bool read_set_up(game_reader *self, const node *start)
{
    table *rows = self->table;
    draft *game = self->draft;
    bool has_side, is_named = name_has(&rows->choice, start, START_NAMES);
    text_line text = document_line(&rows->document, start, "[]\n");
    const char *at = position_find(text.start);
    draft_begin(game, game->usual_size, rows->record->place, 0);
    position_scan(game, at ? at : text.start, start->place, &has_side);
    add_moves(self);
    const flipdrop_game *played = &game->game;
    int first = played->length ? plain_move(played, 0) : FLIPDROP_PASS;
    bool is_end = !is_named && classify_moves(1, first) == HOLDS_OPENING &&
                  (played->black | played->white) >> first & 1;
    if (!self->position_role && first < FLIPDROP_PASS)
        self->position_role = is_end ? ROLE_END : ROLE_START;
    if (self->position_role == ROLE_END && (is_end || first >= FLIPDROP_PASS))
        return game->open = false;
    if (self->position_role == ROLE_END || (!is_named && rows->choice.merit < MERIT_NAME_ALONE))
        choice_refuse_rival(&rows->choice, start);
    self->lacks_side = !has_side;
    read_side(self);
    /* The rules state the side for the standard start. */
    self->lacks_side &= !has_standard_discs(game->size, played) || self->side == FLIPDROP_WHITE;
    return true;
}

static void read_game(game_reader *self, text_line *text)
{
    table *rows = self->table;
    draft *game = self->draft;
    const char *first = skip_any(text->start, PADDING "[]");
    if (self->format == FLIPDROP_FORMAT_SQUARES || rows->field->kind != NODE_TEXT ||
        next_column(rows, rows->field)) {
        draft_begin(game, game->usual_size, rows->field->place, 0);
        add_moves(self);
        end_moves(game, self->format != FLIPDROP_FORMAT_SQUARES);
    } else if (*first == '\n' || !transcript_read_packed(self, text)) {
        if (*first == '\n' || count_squares(first, text->end) || *notation_advice(game, first))
            transcript_read_game(self, text);
        else
            table_reject_field(rows);
    }
}

static void read_record(table *rows)
{
    game_reader *self = rows->context;
    const node *field = rows->field;
    if (self->format == FLIPDROP_FORMAT_GAMES)
        self->format = FLIPDROP_FORMAT_TRANSCRIPT;
    bool has_moves =
        self->format != FLIPDROP_FORMAT_OBF && rows->choice.merit > MERIT_NAMED_POSITION;
    bool is_text = field->kind == NODE_TEXT || holds_position(&rows->choice, field);
    text_line text = is_text && field->kind == NODE_LIST
                         ? document_line(&rows->document, field, "[]\n")
                         : text_of(&rows->document, field);
    const char *position = is_text && !begins_game(text.start) ? position_find(text.start) : NULL;
    const node *start = has_moves && !position ? find_start(self) : NULL;
    if (position) {
        transcript_read_position(self, &text, position);
        read_side(self);
    } else if (!has_moves || field->kind == NODE_OBJECT) {
        table_reject_field(rows);
    } else if (!start || !read_set_up(self, start)) {
        read_game(self, &text);
    }
    transcript_end_position(self);
}

static bool has_traces(const char *at, const char *end)
{
    return (count_squares(at, end) > 1 && !may_be_a_title(at, end)) || position_find(at);
}

const table_kind *rows_kind(flipdrop_format format)
{
    static const table_kind games = {"a game (f5d6c3) or a position",
                                     MOVES_NAMES,
                                     POSITION_NAMES,
                                     DECOYS,
                                     classify_game,
                                     read_record,
                                     has_traces,
                                     .advise = notation_advice};
    static const table_kind positions = {"a position", POSITION_NAMES,           "",
                                         DECOYS,       classify_position,        read_record,
                                         has_traces,   .advise = notation_advice};
    static const table_kind numbers = {
        "a list of numbers", MOVES_NAMES " squares actions", "", DECOYS, classify_game, read_record,
        .has_numbers = true};
    return format == FLIPDROP_FORMAT_OBF       ? &positions
           : format == FLIPDROP_FORMAT_SQUARES ? &numbers
                                               : &games;
}
