/* Transcripts: one game a line, as "f5d6c3" or in the looser ways that people write it. */
#include "formats/othello/games.h"
#include "formats/othello/moves.h"
#include "formats/squares.h"

#define BETWEEN_MOVES PADDING ".:"

/* A word of this many moves is plainly a game, whatever stands before it. */
enum { PLAINLY_MOVES = 3 };

static bool is_whole_number(const char *at, const char *end, int *value)
{
    return scan_number(at + (*at == '-' || *at == '+'), value) == end && is_digit(end[-1]);
}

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

/* What follows the moves may be a result or a name, but must not hide more moves. */
static void read_trailer(draft *game, const text_line *line, const char *at, const char *end)
{
    const char *word = skip_any(at, BETWEEN_MOVES);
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
    }
}

void transcript_add_moves(draft *game, const text_line *line, const char *at, const char *end)
{
    const char *word = add_packed_squares(game, line, at);
    if (word == end)
        return;
    int last_count = game->game.length;
    if (word > at && word_end(word - 1) > word) {
        at = word_end(word);
        add_word(game, line, word, at);
    } else {
        at = word;
    }
    while ((word = skip_any(at, BETWEEN_MOVES)) < end) {
        /* Commas and tabs may part single moves, but after a run of them they end the column. */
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
    read_trailer(game, line, at, end);
}

/* "2. c3 d3" cannot open a game, and so goes on from the line before. */
static bool continues_a_game(int number, const char *word)
{
    uint8_t move;
    return number > 1 && scan_move(word, &move) == word_end(word) && move <= FLIPDROP_PASS &&
           !is_opening(8, move) && !is_opening(6, move);
}

/* Passes over numbers and labels, and returns where the moves begin. */
static const char *skip_labels(draft *game, const text_line *line, const char *at, const char *end)
{
    const char *label = NULL;
    int number = 0, move_number = 0;
    while ((at = skip_any(at, BETWEEN_MOVES "[)")) < end) {
        const char *stop = word_end(at);
        if (count_moves(at, stop) || count_squares(at, stop))
            break;
        bool is_number = is_whole_number(at, stop, &number);
        move_number = is_number && *stop == '.' ? number : 0;
        if (ends_column(stop, ":,;|\t"))
            label = NULL;
        else if (!is_number && !label)
            label = at;
        at = stop;
    }
    if (at >= end)
        draft_spoil(game, game->record.place, "the record has no moves");
    else if (label && count_moves(at, word_end(at)) < PLAINLY_MOVES)
        draft_add_bad_move(game, line, label, word_end(label), "is not a move");
    else if (continues_a_game(move_number, at))
        draft_spoil(game, game->record.place,
                    "the moves start at number %d; if a game spans lines, use --format pgn",
                    move_number);
    return at;
}

/* Other columns are passed over, though one may hold the real game or its start. */
static void warn_of_other_columns(game_reader *self, const text_line *line, const char *at,
                                  const char *end)
{
    const char *position = position_find(line->start, line->end);
    const char *longer = csv_find_longer(&self->csv, line, count_squares(at, end));
    if (position)
        draft_note(self->draft, FLIPDROP_WARNING, place_at(line, position),
                   "this position is ignored; to start from it, write <squares> <side>;<moves>");
    else if (longer)
        draft_note(self->draft, FLIPDROP_WARNING, place_at(line, longer),
                   "this column has more moves than the one that is read; name only one 'moves'");
}

static bool read_game(game_reader *self, const text_line *line, const char *at, const char *end)
{
    draft *game = self->draft;
    games_begin(self, line, at, 8);
    if (count_squares(at, at + 2) == 0)
        at = skip_labels(game, line, at, end);
    if (!game->record.unreadable)
        transcript_add_moves(game, line, at, end);
    if (!game->has_ended_any && !game->record.unreadable)
        warn_of_other_columns(self, line, at, end);
    settle_coordinates(game);
    draft_end(game);
    return true;
}

static bool is_all_moves(const char *at)
{
    while (*(at = skip_any(at, BETWEEN_MOVES)) != '\n') {
        const char *end = word_end(at);
        if (!count_moves(at, end))
            return false;
        at = end;
    }
    return true;
}

/* A title may name one square, and any number of words like "game1". */
static bool is_title(const char *at, const char *end)
{
    int squares = 0;
    for (const char *letter = at; end - letter >= 2; letter++) {
        bool ends_a_word = letter - at >= 2 && is_letter(letter[-1]) && is_letter(letter[-2]);
        squares += count_squares(letter, letter + 2) && !ends_a_word;
    }
    const char *first = skip_any(at, BETWEEN_MOVES "0123456789+-)");
    return squares < 2 && !count_squares(first, first + 2) && !position_find(at, end);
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
    return self->past_title || !is_title(line->start, line->end);
}

bool transcript_claims(game_reader *self, const text_line *line)
{
    const char *start, *end;
    return holds_moves(self, line) || position_claims(self, line) || is_placeholder(line->start) ||
           (self->csv.named && csv_find_moves(&self->csv, line, &start, &end));
}

static bool skip_line(game_reader *self, const text_line *line)
{
    /* A header is plainly one above the first game, or where joined files repeat it. */
    bool is_early = !self->draft->has_ended_any;
    if ((is_early || contains(line->start, line->end, "moves")) &&
        csv_take_header(&self->csv, line) && (self->csv.named || !self->past_title)) {
        self->past_title = true;
        return true;
    }
    self->past_title |= count_squares(line->start, line->end) > 0;
    return games_skip_line(self, line);
}

bool transcript_read(game_reader *self, text_line *line)
{
    const char *at = skip_spaces(line->start), *start, *end;
    if (!self->csv.delimiter && count_squares(at, at + 2))
        return read_game(self, line, at, line->end);
    if (is_plain_filler(at))
        return true;
    if (position_claims(self, line))
        return position_read(self, line);
    if (is_placeholder(at)) {
        games_begin(self, line, at, 8);
        draft_spoil(self->draft, place_at(line, at), "the record is marked as invalid");
        draft_end(self->draft);
        return true;
    }
    if (csv_find_moves(&self->csv, line, &start, &end))
        return read_game(self, line, start, end);
    if (holds_moves(self, line))
        return read_game(self, line, at, line->end);
    return skip_line(self, line);
}
