/* Positions: "<squares> <side>", then scores (OBF) or the moves of a set-up game. */
#include "formats/othello/games.h"
#include "formats/othello/moves.h"

enum { EMPTY = 2, AMBIGUOUS, NO_DISC };

/* FLIPDROP_BLACK, FLIPDROP_WHITE or one of the above. */
static int disc_of(char symbol)
{
    switch (lower(symbol)) {
    case 'x':
    case '*':
    case 'b':
        return FLIPDROP_BLACK;
    case 'o':
    case 'w':
        return FLIPDROP_WHITE;
    case '-':
    case '.':
        return EMPTY;
    default:
        return symbol == '0' ? AMBIGUOUS : NO_DISC;
    }
}

static const char *skip_discs(const char *at)
{
    while (disc_of(*at) != NO_DISC)
        at++;
    return at;
}

static bool ends_squares(char c)
{
    return is_one_of(c, "\n" PADDING "%/");
}

/* Generous, so that a damaged position keeps its row instead of being skipped. */
bool position_claims(game_reader *self, const text_line *line)
{
    (void)self;
    const int shortest = 12, plainly_enough = 30;
    int counts[NO_DISC + 1] = {0};
    const char *at = skip_any(line->start, PADDING);
    for (; !is_one_of(*at, "\n,;|%") && counts[NO_DISC] < 4; at++)
        if (!is_space(*at))
            counts[disc_of(*at)]++;
    int discs = counts[FLIPDROP_BLACK] + counts[FLIPDROP_WHITE];
    int squares = discs + counts[EMPTY] + counts[AMBIGUOUS];
    bool is_banner = is_one_of(*skip_any(line->start, PADDING), "-*.") && counts[NO_DISC] == 4 &&
                     !counts[FLIPDROP_WHITE] && !(counts[FLIPDROP_BLACK] && counts[EMPTY]);
    return discs > 0 && squares >= (counts[NO_DISC] ? plainly_enough : shortest) && !is_banner;
}

const char *position_find(const char *at, const char *end)
{
    for (; at < end; at++) {
        const char *word = at;
        bool seen[NO_DISC] = {false};
        for (int disc; at < end && (disc = disc_of(*at)) != NO_DISC; at++)
            seen[disc] = true;
        if (at - word >= 36 && seen[FLIPDROP_BLACK] && seen[FLIPDROP_WHITE])
            return word;
        if (at == end)
            break;
    }
    return NULL;
}

typedef struct symbols {
    uint8_t discs[64 + 1];
    int count;
} symbols;

static bool is_complete(int count)
{
    return count == 36 + 1 || count == 64 + 1;
}

/* Collects the squares and the side, which may be spaced in any way. */
static const char *collect(draft *game, const char *at, flipdrop_place place, symbols *found)
{
    for (;;) {
        const char *word = skip_any(at, " \t/\"'"), *end = skip_discs(word);
        if (is_complete(found->count + 1)) {
            word = skip_any(word, " \t,\"'");
            end = skip_discs(word);
            if (starts_with(word, "black") || starts_with(word, "white")) {
                found->discs[found->count++] = (uint8_t)disc_of(*word);
                return word + strlen("black");
            }
        }
        if (end == word || (is_complete(found->count) && !ends_squares(*end)))
            return at;
        for (; word < end; word++, found->count++) {
            if (found->count < (int)sizeof found->discs)
                found->discs[found->count] = (uint8_t)disc_of(*word);
            if (*word == '0')
                draft_spoil(game, place,
                            "0 is black to some programs and white to others; write X or O");
        }
        if (!ends_squares(*end))
            draft_spoil(game, place, "square %d ('%s') is none of X, O and -", found->count + 1,
                        quote(end, end + 1).text);
        at = end;
        if (found->count > 64)
            return at;
    }
}

const char *position_scan(draft *game, const char *at, flipdrop_place place)
{
    symbols found = {.count = 0};
    at = collect(game, at, place, &found);
    if (is_complete(found.count + 1))
        draft_spoil(game, place, "the position lacks the side to move, or one square");
    else if (!is_complete(found.count))
        draft_spoil(game, place, "a position is 36 or 64 squares and a side, not %d symbols",
                    found.count);
    else if (found.discs[found.count - 1] == EMPTY)
        draft_spoil(game, place, "the side to move is neither X nor O");
    if (game->record.unreadable)
        return at;

    int size = found.count > 64 ? 8 : 6;
    uint64_t sides[EMPTY + 1] = {0};
    for (int i = 0; i < size * size; i++)
        sides[found.discs[i]] |= UINT64_C(1) << (i / size * 8 + i % size);
    draft_set_start(game, size, sides[FLIPDROP_BLACK], sides[FLIPDROP_WHITE],
                    found.discs[size * size]);
    return at;
}

/* "G8:+18" is the score of a move that was not played. */
static bool is_score(const char *at)
{
    uint8_t move;
    at = scan_move(at, &move);
    return at && *skip_spaces(at) == ':';
}

static void read_rest(game_reader *self, const text_line *line, const char *at)
{
    const char *end = skip_until(at, "%");
    at = skip_any(at, PADDING);
    bool is_given = self->format_is_given;
    if (at >= end || (is_score(at) && !is_given))
        return;
    if (is_score(at) || (!is_given && count_squares(at, end) && *skip_until(at, ";%") == ';'))
        draft_spoil(self->draft, place_at(line, at),
                    "'%s' may be moves or scores; use --format transcript or --format obf",
                    quote(at, end).text);
    else
        transcript_add_moves(self->draft, line, at, end);
}

bool position_read(game_reader *self, text_line *line)
{
    if (is_plain_filler(line->start) || !position_claims(self, line))
        return games_skip_line(self, line);
    const char *at = skip_any(line->start, PADDING);
    games_begin(self, line, at, 8);
    at = position_scan(self->draft, at, place_at(line, at));
    if (self->format != FLIPDROP_FORMAT_OBF && !self->draft->record.unreadable)
        read_rest(self, line, at);
    draft_end(self->draft);
    return true;
}
