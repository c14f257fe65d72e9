/* PGN: [Tag "value"] lines, then numbered moves, then perhaps a result. */
#include "formats/othello/games.h"

static bool is_tag(const char *at)
{
    if (*at != '[')
        return false;
    const char *name = skip_spaces(at + 1);
    return is_letter(*name) && *skip_spaces(skip_name(name)) == '"';
}

bool pgn_claims(const text_line *line)
{
    return is_tag(skip_any(line->start, PADDING));
}

static void begin_game(game_reader *self, const text_line *line, const char *at)
{
    if (!self->draft->open) {
        draft_begin_at(self->draft, line, at);
        self->pgn = (pgn_state){0};
    }
    draft_reach(self->draft, line, at);
}

void pgn_finish(game_reader *self)
{
    pgn_state *state = &self->pgn;
    bool is_unclosed = state->in_comment || state->variations;
    if (is_unclosed)
        draft_spoil(self->draft, state->comment_place, "this %s is never closed",
                    state->in_comment ? "comment" : "variation");
    if (self->draft->open && !state->has_setup)
        settle_coordinates(self->draft);
    if (self->draft->open)
        draft_end(self->draft);
    *state = (pgn_state){0};
}

/* Reads "47-17", and returns its end or NULL. "1-0" and the like count no discs. */
static const char *scan_score(draft *game, const char *at)
{
    int black, white;
    const char *dash = scan_number(at, &black);
    if (dash == at || *dash != '-' || !is_digit(dash[1]))
        return NULL;
    const char *end = scan_number(dash + 1, &white);
    if (black + white > 2 && !game->record.has_score)
        draft_set_score(game, black, white);
    return end;
}

/* The last row comes first. */
static void read_fen(draft *game, const char *at, flipdrop_place place)
{
    uint64_t discs[2] = {0};
    int size = 0, rows = 0, width;
    do {
        discs[0] <<= 8;
        discs[1] <<= 8;
        for (width = 0, at += rows > 0; width < 8 && is_one_of(*at, "12345678pP"); at++) {
            discs[*at == 'P'] |= (uint64_t)!is_digit(*at) << width;
            width += is_digit(*at) ? *at - '0' : 1;
        }
        size = rows++ ? size : width;
    } while (width == size && rows < size && *at == '/');
    const char *side = skip_spaces(at + (*at == '/'));
    if ((size != 6 && size != 8) || rows != size || width != size || !is_one_of(lower(*side), "bw"))
        draft_spoil(game, place, "a FEN is 6 or 8 rows of p, P and digits, and then b or w");
    else
        draft_set_start(game, size, discs[0], discs[1], lower(*side) == 'w');
}

/* Writers leave quotes in names unescaped, so only one before ']' ends the value. */
static const char *tag_end(const char *at)
{
    while (*(at = skip_until(at, "\"")) == '"')
        if (*(at = skip_spaces(at + 1)) == ']')
            return at + 1;
    return at;
}

static const char *read_tag(game_reader *self, const text_line *line, const char *at)
{
    pgn_state *state = &self->pgn;
    const char *name = skip_spaces(at + 1), *end = skip_name(name);
    const char *value = skip_any(end, " \t\"");
    /* A bit for each tag that a game has only once. Edax repeats Date. */
    unsigned single_tag =
        1U << (find_word(name, end, "event site round black white result fen") + 1) >> 1;
    /* A game with no moves ends where its first tag, or a single one, comes again. */
    bool is_repeat = state->single_tags & single_tag ||
                     (state->tags > 1 && strcmp(quote(name, end).text, state->first_tag.text) == 0);
    if (self->draft->open && (state->in_moves || is_repeat)) {
        pgn_finish(self);
        return at;
    }
    begin_game(self, line, at);
    if (state->tags == 0)
        state->first_tag = quote(name, end);
    state->single_tags |= single_tag;
    state->tags += state->tags < NUMBER_CEILING;
    if (is_word(name, end, "result"))
        scan_score(self->draft, value);
    if (is_word(name, end, "fen") && *value != ']') {
        state->has_setup = true;
        read_fen(self->draft, value, place_at(line, value));
    }
    return tag_end(end);
}

/* Words such as "resigns" may end the moves, but must not stand among them. */
static const char *read_other_word(game_reader *self, const text_line *line, const char *at)
{
    pgn_state *state = &self->pgn;
    const char *end = word_end(at);
    if (state->after_number) {
        draft_add_bad_move(self->draft, line, at, end, "is not a move");
        return end;
    }
    if (state->in_moves && state->junk_place.line == 0) {
        state->junk_place = place_at(line, at);
        state->junk = quote(at, end);
    }
    /* Spare the rest of the line, unless something in it would be lost. */
    const char *rest = skip_until(at + 1, "[{");
    if (self->draft->past_title && count_squares(at, rest)) {
        begin_game(self, line, at);
        state->in_moves = true;
        draft_add_bad_move(self->draft, line, at, end, "is not a move");
    } else {
        skip_text(self->draft, line, at, rest);
    }
    return rest;
}

static void read_moves(game_reader *self, const text_line *line, const char *at, const char *end)
{
    pgn_state *state = &self->pgn;
    begin_game(self, line, at);
    if (state->junk_place.line)
        draft_spoil(self->draft, state->junk_place, "move %d (%s) is not a move",
                    self->draft->game.length + 1, state->junk.text);
    state->in_moves = true;
    state->after_number = false;
    add_word(self->draft, line, at, end);
}

static const char *read_word(game_reader *self, const text_line *line, const char *at)
{
    int number;
    const char *end = word_end(at), *plain_end = end;
    while (plain_end > at && is_one_of(plain_end[-1], "!?"))
        plain_end--;
    if (self->draft->open)
        draft_reach(self->draft, line, at);
    /* A lone '-' holds the place of a side that has no move. */
    if (scan_number(at + (*at == '$'), &number) == end || is_word(at, end, "-")) {
        self->pgn.after_number = self->draft->open && *end == '.';
        if (!self->draft->open && line->at == line->start && !count_squares(end, line->end))
            skip_text(self->draft, line, at, end);
    } else if (self->draft->open &&
               (find_word(at, end, "* 1/2-1/2") >= 0 || scan_score(self->draft, at) == end)) {
        pgn_finish(self);
    } else if (count_moves(at, plain_end) || (self->draft->past_title && count_squares(at, end))) {
        read_moves(self, line, at, plain_end);
    } else {
        return read_other_word(self, line, at);
    }
    return end;
}

/* Comments are in braces, and variations, which nest, in parentheses. */
static const char *read_aside(pgn_state *state, const text_line *line, const char *at)
{
    if (!state->in_comment && !state->variations)
        state->comment_place = place_at(line, at);
    if (state->in_comment)
        state->in_comment = *at != '}';
    else if (*at == '{')
        state->in_comment = true;
    else if (*at == '(' && state->variations < NUMBER_CEILING)
        state->variations++;
    else if (*at == ')')
        state->variations--;
    return at + 1;
}

bool pgn_read(game_reader *self, text_line *line)
{
    pgn_state *state = &self->pgn;
    if (line->at == line->start && (state->in_comment || state->variations)) {
        /* A brace left open must not swallow the games after it. */
        if (pgn_claims(line)) {
            pgn_finish(self);
            return false;
        }
    } else if (line->at == line->start && is_plain_filler(line->start)) {
        const char *word = skip_any(line->start, PADDING);
        if (!state->in_moves || *word == '\n' || find_word(word, word_end(word), "-- *") < 0)
            return true;
    }
    while (!draft_is_due(self->draft)) {
        const char *at = skip_any(line->at, " \t,.:|\"'");
        bool is_aside = state->in_comment || state->variations;
        if (*at == '\n' || (*at == ';' && !is_aside))
            return true;
        line->at = is_aside || *at == '{' || *at == '(' ? read_aside(state, line, at)
                   : is_tag(at)                         ? read_tag(self, line, at)
                                                        : read_word(self, line, at);
    }
    return false;
}
