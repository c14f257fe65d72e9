/* GGF, the Generic Game Format of the GGS server: "(;" KEY[value]... ";)". */
#include "formats/othello/games.h"
#include "formats/othello/moves.h"

static const char *skip_key(const char *at)
{
    while (is_letter(*at) || is_digit(*at))
        at++;
    return at;
}

static bool is_property(const char *at)
{
    return is_letter(*at) && *skip_spaces(skip_key(at)) == '[';
}

static bool is_opener(const char *at)
{
    if (at[0] != '(' || at[1] != ';')
        return false;
    at = skip_spaces(at + 2);
    return is_property(at) || *at == '\n';
}

static const char *find_opener(const char *at)
{
    while (*(at = skip_until(at, "(")) == '(' && !is_opener(at))
        at++;
    return at;
}

bool ggf_claims(game_reader *self, const text_line *line)
{
    (void)self;
    const char *at = skip_any(line->start, PADDING "0123456789");
    return *at == '(' && is_opener(at);
}

static void end_game(game_reader *self)
{
    const ggf_state *state = &self->ggf;
    draft *game = self->draft;
    if (!state->has_board) {
        draft_spoil(game, game->record.place, "the game has no BO[...] to start from");
        /* Played from a wrong start, the moves could show a false fault first. */
        memset(game->game.moves, 0, sizeof game->game.moves);
        game->game.length = 0;
    }
    self->ggf.in_value = false;
    if (state->has_lead && !state->has_komi)
        draft_set_lead(game, state->lead);
    draft_end(game);
}

void ggf_finish(game_reader *self)
{
    if (!self->draft->open)
        return;
    draft_spoil(self->draft, self->draft->record.place, "the game is cut short: it has no ';)'");
    end_game(self);
}

static void take_board(ggf_state *state, draft *game)
{
    int size;
    const char *at = scan_number(state->value, &size);
    if (size != 6 && size != 8) {
        draft_spoil(game, state->value_place, "the board's size is '%s'; only 6 and 8 are played",
                    quote(state->value, skip_until(state->value, " ")).text);
        return;
    }
    at = position_scan(game, at, state->value_place);
    if (game->size != size || *skip_spaces(at) != '\n')
        draft_spoil(game, state->value_place, "BO does not hold %d squares and a side",
                    size * size);
    state->has_board = !game->record.unreadable;
}

static void take_move(const ggf_state *state, draft *game, uint8_t side_mark)
{
    uint8_t move = FLIPDROP_PASS;
    const char *end = scan_move(state->value, &move);
    bool is_whole = end && is_one_of(*skip_spaces(end), "/\n");
    if (is_whole && move != FLIPDROP_UNREADABLE)
        draft_add_move(game, move | side_mark, state->value_place);
    else
        draft_spoil(game, state->value_place, "move %d (%s) %s", game->game.length + 1,
                    quote(state->value, skip_until(state->value, "/")).text,
                    is_whole ? "is off the board" : "is not a move");
}

static bool is_whole_value(const ggf_state *state, int *number)
{
    const char *end = scan_integer(state->value, number);
    return end && *skip_spaces(end) == '\n';
}

static void take_value(ggf_state *state, draft *game)
{
    int komi;
    state->in_value = false;
    state->value[state->length] = '\n';
    if (strcmp(state->key, "b") == 0)
        take_move(state, game, 0);
    else if (strcmp(state->key, "w") == 0)
        take_move(state, game, FLIPDROP_BY_WHITE);
    else if (strcmp(state->key, "bo") == 0)
        take_board(state, game);
    else if (strcmp(state->key, "re") == 0)
        state->has_lead = is_whole_value(state, &state->lead);
    else if (strcmp(state->key, "km") == 0)
        state->has_komi = !is_whole_value(state, &komi) || komi != 0;
}

/* Names and comments hold brackets, escaped or not, so in them a ']' ends the value only
 * before something that may follow one. */
static bool ends_value(const ggf_state *state, const char *at)
{
    if (*at != ']')
        return false;
    const char *next = skip_spaces(at + 1);
    bool is_move = strcmp(state->key, "b") == 0 || strcmp(state->key, "w") == 0;
    return is_move || is_property(next) || *next == ';' || *next == '\n';
}

static void append(ggf_state *state, char c)
{
    bool is_spare = is_space(c) && (state->length == 0 || state->value[state->length - 1] == ' ');
    if (!is_spare && state->length < sizeof state->value - 1)
        state->value[state->length++] = is_space(c) ? ' ' : c;
}

static const char *read_value(game_reader *self, const char *at)
{
    ggf_state *state = &self->ggf;
    for (; *at != '\n'; at++) {
        if (ends_value(state, at)) {
            take_value(state, self->draft);
            return at + 1;
        }
        if (is_opener(at) && at[2] != '\n') {
            ggf_finish(self);
            return at;
        }
        append(state, *at);
    }
    append(state, ' ');
    return at;
}

static const char *read_key(ggf_state *state, const text_line *line, const char *at)
{
    const char *end = skip_key(at), *value = skip_spaces(end) + 1;
    memset(state->key, 0, sizeof state->key);
    for (int i = 0; end - at < (int)sizeof state->key && i < end - at; i++)
        state->key[i] = lower(at[i]);
    state->in_value = true;
    state->length = 0;
    state->value_place = place_at(line, value);
    return value;
}

static const char *read_in_game(game_reader *self, const text_line *line, const char *at)
{
    at = skip_spaces(at);
    draft_reach(self->draft, offset_at(line, at));
    if (*at == '\n')
        return at;
    if (is_property(at))
        return read_key(&self->ggf, line, at);
    if (*at == ';' && *skip_spaces(at + 1) == ')') {
        end_game(self);
        return skip_spaces(at + 1) + 1;
    }
    if (is_opener(at)) {
        ggf_finish(self);
        return at;
    }
    /* An archive's count stands before the next game, when this one is cut short. */
    const char *end = skip_key(at + 1);
    if (!is_opener(skip_spaces(end)))
        draft_spoil(self->draft, place_at(line, at), "'%s' is not a KEY[value]",
                    quote(at, end).text);
    return end;
}

static const char *read_between_games(game_reader *self, text_line *line)
{
    const char *at = skip_any(line->at, PADDING "0123456789"), *opener = find_opener(at);
    if (is_plain_filler(at))
        return line->end;
    if (opener > at) {
        /* Moves outside any game are the remains of one. */
        bool is_damaged = contains(at, opener, "]b[") || contains(at, opener, "]w[");
        if (is_damaged) {
            games_begin(self, line, at, 8);
            draft_spoil(self->draft, place_at(line, at), "the game does not begin with '(;'");
            draft_end(self->draft);
        } else {
            games_skip_text(self, line, at, opener);
        }
        return opener;
    }
    games_begin(self, line, at, 8);
    self->draft->game.names_sides = true;
    self->ggf = (ggf_state){0};
    return at + 2;
}

bool ggf_read(game_reader *self, text_line *line)
{
    if (line->at == line->start && !self->ggf.in_value && is_plain_filler(line->start))
        return true;
    while (*line->at != '\n' && !draft_is_due(self->draft)) {
        if (!self->draft->open)
            line->at = read_between_games(self, line);
        else if (self->ggf.in_value)
            line->at = read_value(self, line->at);
        else
            line->at = read_in_game(self, line, line->at);
    }
    return *line->at == '\n';
}
