/* SGF, and GGF, the GGS server's form of it. Both are "(;" and then KEY[value] pairs. GGF ends
 * with ";)". SGF puts ';' before each move, nests variations in parentheses, and ends with ')'. */
#include "formats/othello/games.h"

/* Both formats' moves, GGF's own keys, and then SGF's. */
#define KEYS "b w bo re km ty gm pl sz ab aw ae"
enum { KEY_B, KEY_W, KEY_BO, KEY_RE, KEY_KM, KEY_TY };
enum { KEY_GM = KEY_TY + 1, KEY_PL, KEY_SZ, KEY_AB, KEY_AW, KEY_AE };

static bool is_property(const char *at)
{
    return is_letter(*at) && *skip_spaces(skip_name(at)) == '[';
}

static bool is_opener(const char *at)
{
    if (at[0] != '(' || *(at = skip_spaces(at + 1)) != ';')
        return false;
    at = skip_spaces(at + 1);
    return is_property(at) || *at == '\n';
}

/* Some writers of SGF give its first '(' a line of its own. */
static bool is_lone_opener(const char *at)
{
    return *at == '(' && *skip_spaces(at + 1) == '\n';
}

bool tree_claims(const text_line *line)
{
    return is_opener(skip_any(line->start, PADDING DIGITS)) ||
           is_lone_opener(skip_spaces(line->start));
}

static void end_game(game_reader *self)
{
    const tree_state *state = &self->tree;
    draft *game = self->draft;
    if (!state->has_board && !state->is_sgf) {
        draft_spoil(game, game->record.place, "the game has no BO[...] to start from");
        /* Played from a wrong start, the moves could show a false fault first. */
        memset(game->game.moves, 0, sizeof game->game.moves);
        game->game.length = 0;
    }
    self->tree.in_value = false;
    if (state->has_lead && !state->has_komi)
        draft_set_lead(game, state->is_anti ? -state->lead : state->lead);
    draft_end(game);
}

/* Ends any game, since the next begins at `at`. */
static const char *cut_short(game_reader *self, const char *at)
{
    draft_spoil(self->draft, self->draft->record.place, "the game is cut short: it has no '%s'",
                self->tree.is_sgf ? ")" : ";)");
    end_game(self);
    return at;
}

void tree_finish(game_reader *self)
{
    if (self->draft->open)
        cut_short(self, NULL);
}

/* Reads the size with which the value begins, and returns its end, or NULL. */
static const char *take_size(const tree_state *state, draft *game, int *size)
{
    const char *end = scan_number(state->value, size);
    if ((*size == 6 || *size == 8) && *end != ':')
        return end;
    draft_spoil(game, state->value_place, "the board's size is '%s'; only 6 and 8 are played",
                quote(state->value, skip_until(state->value, " ")).text);
    return NULL;
}

static void take_board(tree_state *state, draft *game)
{
    int size;
    const char *at = take_size(state, game, &size);
    if (!at)
        return;
    at = position_scan(game, at, state->value_place, &state->has_side);
    if (game->size != size || !state->has_side || *skip_spaces(at) != '\n')
        draft_spoil(game, state->value_place, "BO does not hold %d squares and a side",
                    size * size);
    state->has_board = !game->record.unreadable;
}

/* Reads "e6", or SGF's "ef", or a pass, which SGF leaves empty or writes "tt". NULL if it is none
 * of those. */
static const char *scan_point(const tree_state *state, const char *at, uint8_t *move)
{
    const char *end = scan_move(at, move);
    if (end || !state->is_sgf)
        return end;
    if (*at == '\n')
        return at;
    if (!is_letter(at[0]) || !is_letter(at[1]))
        return NULL;
    int column = lower(at[0]) - 'a', row = lower(at[1]) - 'a';
    *move = column < 8 && row < 8   ? 8 * row + column
            : starts_with(at, "tt") ? FLIPDROP_PASS
                                    : FLIPDROP_UNREADABLE;
    return at + 2;
}

static void take_move(const tree_state *state, draft *game, int side)
{
    uint8_t move = FLIPDROP_PASS;
    const char *end = scan_point(state, state->value, &move);
    bool is_whole = end && is_one_of(*skip_spaces(end), "/\n");
    if (state->is_sgf && state->has_board && !state->has_side && game->game.length == 0)
        game->game.side = (uint8_t)side;
    if (is_whole && move != FLIPDROP_UNREADABLE)
        draft_add_move(game, move | (side ? FLIPDROP_BY_WHITE : 0), state->value_place);
    else
        draft_spoil(game, state->value_place, "move %d (%s) %s", game->game.length + 1,
                    quote(state->value, skip_until(state->value, "/")).text,
                    is_whole ? "is off the board" : "is not a move");
}

/* AB, AW and AE put discs on the standard start, or take them off: one, or a rectangle "aa:cd". */
static void take_discs(tree_state *state, draft *game)
{
    uint8_t first = FLIPDROP_PASS;
    const char *end = scan_point(state, state->value, &first);
    uint8_t last = first;
    if (end && *end == ':')
        end = scan_point(state, end + 1, &last);
    uint64_t discs = 0;
    for (int square = first; square <= last && last < FLIPDROP_PASS; square++)
        discs |= (uint64_t)(square % 8 >= first % 8 && square % 8 <= last % 8) << square;
    if (!end || *skip_spaces(end) != '\n' || !discs || last / 8 >= game->size ||
        last % 8 >= game->size)
        draft_spoil(game, state->value_place, "'%s' is not a square of the board",
                    quote(state->value, skip_until(state->value, "")).text);
    if (game->record.unreadable)
        return;
    game->game.black = (game->game.black & ~discs) | (state->key == KEY_AB ? discs : 0);
    game->game.white = (game->game.white & ~discs) | (state->key == KEY_AW ? discs : 0);
    state->has_board = true;
}

static bool is_whole_value(const tree_state *state, int *number)
{
    const char *end = scan_integer(state->value, number);
    return end && *skip_spaces(end) == '\n';
}

/* A game is taken for GGF until something in it shows that it is SGF. */
static void recognise_sgf(game_reader *self)
{
    self->tree.is_sgf |= !self->format_is_given && !self->tree.has_board;
    self->format = self->tree.is_sgf ? FLIPDROP_FORMAT_SGF : self->format;
}

static void take_sgf_value(tree_state *state, draft *game, int key)
{
    int number;
    if (key == KEY_GM && is_whole_value(state, &number) && number != 2) {
        draft_spoil(game, state->value_place, "GM[%d] is another game; Othello is GM[2]", number);
    } else if (key >= KEY_SZ && game->game.length > 0) {
        draft_spoil(game, state->value_place,
                    "the board is set up after a move; only its start can be");
    } else if (key >= KEY_AB) {
        take_discs(state, game);
    } else if (key == KEY_SZ && take_size(state, game, &number) && number != game->size) {
        if (state->has_board)
            draft_spoil(game, state->value_place, "SZ must come before the discs are set up");
        draft_set_start(game, number, start_discs(number, FLIPDROP_BLACK),
                        start_discs(number, FLIPDROP_WHITE), game->game.side);
    } else if (key == KEY_PL && game->game.length == 0) {
        state->has_side = true;
        game->game.side = is_one_of(*state->value, "Ww2");
    }
}

static void take_value(game_reader *self)
{
    tree_state *state = &self->tree;
    int number, key = state->key;
    state->in_value = false;
    state->value[state->length] = '\n';
    if (key >= KEY_SZ || (key == KEY_GM && is_whole_value(state, &number)))
        recognise_sgf(self);
    if (state->in_variation)
        return;
    if (key == KEY_B || key == KEY_W)
        take_move(state, self->draft, key == KEY_W);
    else if (state->is_sgf)
        take_sgf_value(state, self->draft, key);
    else if (key == KEY_BO)
        take_board(state, self->draft);
    else if (key == KEY_RE)
        state->has_lead = is_whole_value(state, &state->lead);
    else if (key == KEY_KM)
        state->has_komi = !is_whole_value(state, &number) || number != 0;
    else if (key == KEY_TY) /* as in "8a", where the side with fewer discs wins */
        state->is_anti = contains(state->value, state->value + state->length, "a");
}

/* SGF escapes a ']' in a value. GGF may not, so in its names and comments one ends the value only
 * before something that may follow one. */
static bool ends_value(const tree_state *state, const char *at)
{
    if (*at != ']')
        return false;
    const char *next = skip_spaces(at + 1);
    return state->is_sgf || state->key >= 0 || is_property(next) || is_one_of(*next, ";\n") ||
           (!state->has_board &&
            (is_opener(next) || (*next == ')' && *skip_spaces(next + 1) == '\n')));
}

static const char *read_value(game_reader *self, const char *at)
{
    tree_state *state = &self->tree;
    for (; *at != '\n'; at++) {
        if (ends_value(state, at)) {
            take_value(self);
            return at + 1;
        }
        /* A value that is cut short must not swallow the next game. */
        if (*at == '(' && is_opener(at) && at[2] != '\n' &&
            (!state->is_sgf || starts_with(at, "(;gm[")))
            return cut_short(self, at);
        at += state->is_sgf && *at == '\\' && at[1] != '\n';
        /* Most of an archive is the scores and times after its moves, which are not kept. */
        bool is_spare = state->key < 0 || (is_space(*at) && !state->length);
        if (!is_spare && state->length < sizeof state->value - 2)
            state->value[state->length++] = *at;
        if (*at == '/' && state->key <= KEY_W)
            while (at[1] >= '-' && at[1] <= '9') /* "-./" and the digits */
                at++;
    }
    state->value[state->length] = ' ';
    state->length += state->length > 0 && state->length < sizeof state->value - 2;
    return at;
}

/* -1 if the key does not matter. Early SGF spells keys out, and only the capitals count, as in
 * "AddBlack". */
static int find_key(const char *at, const char *end)
{
    char name[3];
    size_t length = 0;
    if (end - at == 1 && (lower(*at) == 'b' || lower(*at) == 'w'))
        return lower(*at) == 'w';
    for (const char *each = at; each < end && length < sizeof name; each++)
        if (end - at <= 2 || lower(*each) != *each)
            name[length++] = *each;
    return find_word(name, name + length, KEYS);
}

/* The main line takes the first branch of each fork, and so ends at the first ')'. */
static const char *read_sgf_mark(game_reader *self, const char *at)
{
    tree_state *state = &self->tree;
    if (starts_with(at, "(;gm[") || starts_with(at, "(;ff["))
        return cut_short(self, at);
    state->in_variation |= *at == ')';
    state->depth += (*at == '(' && state->depth < NUMBER_CEILING) - (*at == ')');
    if (state->depth < 0)
        end_game(self);
    return at + 1;
}

static const char *read_in_game(game_reader *self, const text_line *line, const char *at)
{
    at = skip_spaces(at);
    draft_reach(self->draft, line, at);
    if (*at == '\n')
        return at;
    if (is_property(at) || (*at == '[' && self->tree.is_sgf)) {
        const char *end = skip_name(at), *value = skip_spaces(end) + 1;
        /* In SGF, a value with no key is another of the last one's. */
        self->tree.key = end > at ? find_key(at, end) : self->tree.key;
        self->tree.in_value = true;
        self->tree.length = 0;
        self->tree.value_place = place_at(line, value);
        return value;
    }
    bool ends_ggf = *at == ';' && *skip_spaces(at + 1) == ')';
    if (*at == ';' && !ends_ggf)
        recognise_sgf(self);
    if (self->tree.is_sgf && is_one_of(*at, "(;)"))
        return read_sgf_mark(self, at);
    if (ends_ggf) {
        end_game(self);
        return skip_spaces(at + 1) + 1;
    }
    if (is_opener(at))
        return cut_short(self, at);
    /* An archive's count stands before the next game, when this one is cut short. */
    const char *end = skip_name(at + 1);
    if (!is_opener(skip_spaces(end)))
        draft_spoil(self->draft, place_at(line, at), "'%s' is not a KEY[value]",
                    quote(at, end).text);
    return end;
}

static const char *read_between_games(game_reader *self, text_line *line)
{
    /* A line of an archive begins with the count of its games. */
    const char *first = skip_any(line->at, PADDING), *at = skip_any(first, PADDING DIGITS);
    const char *opener = at;
    while (!is_lone_opener(at) && *(opener = skip_until(opener, "(")) == '(' && !is_opener(opener))
        opener++;
    if (is_plain_filler(first))
        return line->end;
    if (opener == at && *at == '(') {
        draft_begin_at(self->draft, line, at);
        self->draft->game.names_sides = true;
        self->tree = (tree_state){
            .key = -1, .is_sgf = self->format_is_given && self->format == FLIPDROP_FORMAT_SGF};
        return is_lone_opener(at) ? line->end : skip_until(at, ";") + 1;
    }
    /* Moves outside any game are the remains of one. */
    if (contains(at, opener, "]b[ ]w[ ;b[ ;w["))
        draft_reject(self->draft, place_at(line, at), "the game does not begin with '(;'");
    else
        skip_text(self->draft, line, first, opener);
    return opener;
}

bool tree_read(game_reader *self, text_line *line)
{
    if (line->at == line->start && !self->tree.in_value && is_plain_filler(line->start))
        return true;
    while (*line->at != '\n' && !draft_is_due(self->draft)) {
        if (!self->draft->open)
            line->at = read_between_games(self, line);
        else if (self->tree.in_value)
            line->at = read_value(self, line->at);
        else
            line->at = read_in_game(self, line, line->at);
    }
    return *line->at == '\n';
}
