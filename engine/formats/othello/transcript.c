/* Transcripts: one game a line, as "f5d6c3" or in the looser ways that people write it. A line
 * may begin with a position, which scores (OBF) or the moves of a set-up game follow. */
#include "formats/othello/games.h"

#define AS_TRANSCRIPT(game) ADVICE(game, "", "format", "transcript")
#define BETWEEN_MOVES PADDING ".:"

/* A word of this many moves is plainly a game, whatever stands before it. */
enum { PLAINLY_MOVES = 3 };

static bool ends_column(const char *at, const char *separators)
{
    return is_one_of(*skip_any(at, " \"'"), separators);
}

/* "12." and "12:" are, and so is a bare number that fits the moves so far. */
static bool is_move_number(const draft *game, const char *at, const char *end)
{
    int number, length = game->game.length;
    if (scan_number(at, &number) != end)
        return false;
    return is_one_of(*end, ".:)") || number == length + 1 || number == length / 2 + 1;
}

/* A result may be one or two numbers, but more go on with the moves in another notation. So do
 * two after single moves, unless they could count its discs. */
static bool are_squares(const draft *game, const char *at, const char *word)
{
    const char *gaps = game->trail.packed > 1 ? " " : " \t,;";
    int count = 0, sum = 0, number;
    if (skip_any(at, gaps) != word)
        return false;
    for (const char *end; (end = scan_number(word, &number)) > word && end - word <= 2 &&
                          (*end == '\n' || is_one_of(*end, gaps));
         word = skip_any(end, gaps), count++)
        sum += number;
    bool may_be_score = sum == game->size * game->size || sum == game->game.length + 4;
    return count > 2 || (count == 2 && game->trail.packed <= 1 && !may_be_score);
}

/* A position that the moves lead to has a disc on the square of the first. */
static bool is_start(const draft *game, const char *position, const char *end)
{
    int first = plain_move(&game->game, 0), index = first / 8 * game->size + first % 8;
    return position && game->game.length && index < end - position &&
           is_one_of(position[index], "-.");
}

/* What follows the moves may be a result or a name, but must not hide more moves. `word` is its
 * first. */
static void read_trailer(draft *game, const text_line *line, const char *at, const char *word,
                         const char *end)
{
    int lead;
    if (count_squares(word, end)) {
        const char *stop = word_end(word);
        if (count_moves(word, stop))
            draft_add_bad_move(game, line, word, stop,
                               "is in another column; a header must name the column of moves");
        else if (count_squares(word, stop))
            add_word(game, line, word, stop);
        else
            draft_add_bad_move(game, line, word, stop, "is not a move, yet squares follow it");
    } else if (game->game.names_sides && *skip_spaces(at) == ':' && scan_integer(word, &lead)) {
        draft_set_lead(game, lead);
    } else if (are_squares(game, at, word)) {
        draft_add_bad_move(game, line, word, word_end(word), "is a number, among named squares");
    } else if (end - word >= 36 && is_start(game, position_find(word), end)) {
        draft_spoil(game, place_at(line, word),
                    "the moves do not lead here; to start from it, write <squares> <side>;<moves>");
    } else if (memmem(at, (size_t)(word - at), "..", 2) ||
               (is_one_of(*word, "acdefgh") && *skip_spaces(word + 1) == '\n')) {
        /* As "f5d6..." and "f5 d6 c" do. A lone b may name the winner. */
        draft_note(game, FLIPDROP_WARNING, place_at(line, at), "the record looks cut short");
    } else if (find_byte(at, end, '"') < end && has_odd_quotes(line->start, line->end) &&
               contains_bytes(line, ",\"")) {
        draft_refuse(game, place_at(line, at),
                     "a quote is left open; a field can span lines only under a header");
    }
}

/* Goes on at `at`, after any packed squares. */
static void add_loose_moves(draft *game, const text_line *line, const char *at, const char *end)
{
    const char *word = at;
    int last_count = game->game.length;
    if (last_count > 0 && *at != ' ') {
        at = word_end(word - 1);
        add_word(game, line, word, at);
    }
    while ((word = skip_any(at, BETWEEN_MOVES)) < end) {
        /* Commas and tabs may separate single moves, but after a run they end the column. */
        if (last_count > 1 && ends_column(at, ",;|\t"))
            break;
        const char *stop = word_end(word);
        last_count = count_moves(word, stop);
        if (last_count)
            add_word(game, line, word, stop);
        else if (is_move_number(game, word, stop))
            stop += *stop == ')';
        else
            break;
        at = stop;
    }
    read_trailer(game, line, at, word, end);
}

void transcript_add_moves(draft *game, const text_line *line, const char *at, const char *end)
{
    at = add_packed_squares(game, line, at);
    if (at != end)
        add_loose_moves(game, line, at, end);
}

/* After "2.", a move that opens no game goes on from the line before, and two moves may. */
static void check_number(game_reader *self, int number, const char *word, const char *end)
{
    uint8_t move;
    draft *game = self->draft;
    if (scan_move(word, &move) != word_end(word) || move > FLIPDROP_PASS)
        return;
    if (!is_opening(8, move) && !is_opening(6, move))
        draft_spoil(game, game->record.place,
                    ADVICE(game, "the moves start at number %d; if a game spans lines, use ",
                           "format", "pgn"),
                    number);
    else if (count_squares(word, end) <= 2 && !self->format_is_given)
        draft_refuse(game, game->record.place,
                     ADVICE(game, "this line may be a game, or go on with the last; use %s or ",
                            "format", "pgn"),
                     AS_TRANSCRIPT(game));
}

/* Begins the draft anew, with the moves that follow any numbers and labels from `at` on. */
static void read_moves(game_reader *self, const text_line *line, const char *at)
{
    draft *game = self->draft;
    const char *label = NULL, *stop;
    int number = 0, move_number = 0;
    draft_begin_at(game, line, skip_spaces(line->start));
    for (; *(at = skip_any(at, BETWEEN_MOVES "[)")) != '\n'; at = stop) {
        if (count_squares(at, stop = word_end(at)) || count_moves(at, stop))
            break;
        bool is_number =
            scan_number(at + is_one_of(*at, "+-"), &number) == stop && is_digit(stop[-1]);
        move_number = is_number && *stop == '.' ? number : 0;
        label = ends_column(stop, ":=,;|\t") ? NULL : is_number || label ? label : at;
    }
    if (*at == '\n')
        draft_spoil(game, game->record.place, NO_MOVES "%s", notation_advice(game, line->start));
    else if (label && count_moves(at, word_end(at)) < PLAINLY_MOVES)
        draft_add_bad_move(game, line, label, word_end(label), "is not a move");
    else if (move_number > 1)
        check_number(self, move_number, at, line->end);
    if (!game->record.unreadable)
        transcript_add_moves(game, line, at, line->end);
    settle_coordinates(game);
}

/* The last ':', '=' or '|' that moves follow, or NULL. One that ends a move number, as in
 * "1: f5 2: d6", does not count, and nor does one of many between single moves. */
static const char *find_label_end(const text_line *line)
{
    const char *at = line->end, *first = skip_spaces(line->start);
    if (first[strcspn(first, ":=|\n")] == '\n')
        return NULL;
    for (bool has_moves = false; at-- > first;) {
        has_moves |= is_digit(at[1]) && count_squares(at, at + 2);
        if (!has_moves || (*at != ':' && *at != '=' && *at != '|'))
            continue;
        const char *word = at;
        while (word > first && !is_one_of(word[-1], " \t:=|"))
            word--;
        bool is_numbered = starts_with(first, "1:") && skip_any(word, DIGITS) == at;
        bool is_listed =
            word > first && word[-1] == *at && at - word == 2 && count_squares(at, line->end) == 1;
        return is_numbered || is_listed ? NULL : at;
    }
    return NULL;
}

/* Ends the draft, which holds the line as moves alone, unless it is a name and then moves. */
static void end_game(game_reader *self, const text_line *line)
{
    draft *game = self->draft;
    const char *first = skip_spaces(line->start), *mark = find_label_end(line);
    int named = mark ? count_squares(first, mark) : 0;
    if (mark && (game->record.unreadable || named) && !draft_is_legal(game)) {
        flipdrop_game whole = game->game;
        game->note_count -=
            game->note_count && game->notes[game->note_count - 1].place.line == line->number;
        read_moves(self, line, skip_spaces(mark + 1));
        /* An opening may be named by its first moves. */
        if (named > 1 && whole.length >= named && begins_game(first) &&
            memcmp(whole.moves, game->game.moves, (size_t)named) != 0)
            draft_refuse(game, place_at(line, first),
                         "'%s' may be a name or a game; give the names a column of their own",
                         quote(first, mark).text);
    }
    draft_end(game);
}

void transcript_read_game(game_reader *self, text_line *line)
{
    read_moves(self, line, skip_spaces(line->start));
    end_game(self, line);
}

bool transcript_read_packed(game_reader *self, text_line *line)
{
    const int longest_id = 4; /* that may look like squares, and stand before a position */
    draft *game = self->draft;
    draft_begin_at(game, line, line->start);
    const char *at = add_packed_squares(game, line, line->start);
    if (at == line->end) {
        settle_coordinates(game);
        draft_end(game);
    } else if (game->game.length > longest_id && !line->cut) {
        add_loose_moves(game, line, at, line->end);
        settle_coordinates(game);
        end_game(self, line);
    }
    game->open = false;
    return game->ready;
}

static void read_rest(game_reader *self, const text_line *line, const char *rest)
{
    draft *game = self->draft;
    const char *end = skip_until(rest, "%"), *at = skip_any(rest, PADDING "]");
    /* "G8:+18" is the score of a move that was not played. */
    const char *move_end = scan_move(at, &(uint8_t){0});
    bool is_given = self->format_is_given, is_score = move_end && *skip_spaces(move_end) == ':';
    if (self->format == FLIPDROP_FORMAT_OBF || game->record.unreadable || at >= end ||
        (is_score && !is_given))
        return;
    bool may_be_scores =
        is_score || (!is_given && count_squares(at, end) && *skip_until(at, ";%") == ';');
    if (position_find(at))
        draft_spoil(game, place_at(line, at),
                    "a second position follows; give one a line, or name the columns in a header");
    else
        transcript_add_moves(game, line, at, end);
    /* A lone move that no ';' sets off may be the position's answer. */
    if (may_be_scores || (!is_given && game->game.length == 1 && find_byte(rest, at, ';') == at))
        draft_refuse(
            game, place_at(line, at),
            ADVICE(game, "'%s' may be moves to play, or an analysis; use %s or ", "format", "obf"),
            quote(at, end).text, AS_TRANSCRIPT(game));
}

void transcript_read_position(game_reader *self, const text_line *line, const char *at)
{
    bool has_side;
    draft_begin_at(self->draft, line, at);
    read_rest(self, line, position_scan(self->draft, at, place_at(line, at), &has_side));
    /* The side may come first, as the last word before the squares. */
    self->lacks_side = !has_side;
    for (const char *word = line->start, *end; !has_side && word < at; word = word_end(word)) {
        int side;
        if ((end = position_scan_side(word, &side)) && skip_any(end, PADDING ":") == at) {
            self->draft->game.side = (uint8_t)side;
            self->lacks_side = false;
        }
    }
}

bool transcript_read_side(game_reader *self, const text_line *line)
{
    int side;
    const char *rest = position_scan_side(line->start, &side);
    /* "Black wins" gives no side. */
    if (!rest ||
        (is_letter(*skip_spaces(rest)) && !count_squares(skip_spaces(rest), skip_spaces(rest) + 2)))
        return false;
    self->draft->game.side = (uint8_t)side;
    if (self->draft->game.length == 0)
        read_rest(self, line, rest);
    self->lacks_side = false;
    return true;
}

void transcript_end_position(game_reader *self)
{
    draft *game = self->draft;
    if (!game->open)
        return;
    bool needs_side = self->lacks_side && !game->record.unreadable;
    if (needs_side && self->side <= FLIPDROP_WHITE)
        game->game.side = (uint8_t)self->side;
    else if (needs_side && (self->side == FLIPDROP_SIDE_UNKNOWN || game->game.length > 0))
        draft_refuse(game, game->record.place,
                     ADVICE(game, "this position states no side to move; use %s or ", "side", "O"),
                     ADVICE(game, "", "side", "X"));
    draft_end(game);
}

static bool is_all_moves(const char *at)
{
    for (; *(at = skip_any(at, BETWEEN_MOVES)) != '\n'; at = word_end(at))
        if (!count_moves(at, word_end(at)))
            return false;
    return true;
}

/* The row that `--output transcript` keeps for a record that could not be read. */
static bool is_placeholder(const char *at)
{
    return starts_with(at, "invalid") && *skip_any(at + strlen("invalid"), PADDING) == '\n';
}

static bool holds_moves(const game_reader *self, const text_line *line)
{
    if (!count_squares(line->start, line->end))
        return is_all_moves(line->start);
    if (self->draft->past_title || !may_be_a_title(line->start, line->end))
        return true;
    const char *mark = find_label_end(line);
    return mark && is_all_moves(mark + 1);
}

bool transcript_claims(const game_reader *self, const text_line *line)
{
    return holds_moves(self, line) || position_find(line->start) || is_placeholder(line->start);
}

bool transcript_read(game_reader *self, text_line *line)
{
    const char *at = skip_spaces(line->start);
    bool has_games = self->format != FLIPDROP_FORMAT_OBF;
    if (is_filler(line))
        return true;
    const char *position = position_find(at);
    if (position)
        transcript_read_position(self, line, position);
    else if (has_games && is_placeholder(at))
        draft_reject(self->draft, place_at(line, at), "the record is marked as invalid");
    else if (has_games && holds_moves(self, line))
        transcript_read_game(self, line);
    else
        skip_line(self->draft, line);
    if (position && !self->lacks_side)
        transcript_end_position(self);
    return true;
}
