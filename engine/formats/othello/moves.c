#include "formats/othello/notation.h"
#include "formats/stream/bytes.h"

const char *scan_move(const char *at, uint8_t *move)
{
    if (is_letter(at[0]) && is_digit(at[1])) {
        int column = lower(at[0]) - 'a', row = at[1] - '1';
        bool is_square = column < 8 && row >= 0 && row < 8 && !is_digit(at[2]);
        *move = is_square ? (uint8_t)(8 * row + column) : FLIPDROP_UNREADABLE;
        return is_square ? at + 2 : scan_number(at + 1, &row);
    }
    *move = FLIPDROP_PASS;
    if (starts_with(at, "pass"))
        return at + strlen("pass");
    return is_one_of(*at, "pP-@") && find_word(at, at + 2, "pa ps -- @@") >= 0 ? at + 2 : NULL;
}

const char *word_end(const char *at)
{
    return skip_until(at + 1, PADDING ".:()[]{}");
}

/* Logistello puts + before Black's moves and - before White's. Others join moves with -. */
static int sign_length(const char *at)
{
    return (at[0] == '+' || at[0] == '-') && is_letter(at[1]);
}

int count_moves(const char *at, const char *end)
{
    int count = 0;
    for (uint8_t move; at && at < end; count++)
        at = scan_move(at + sign_length(at), &move);
    return at ? count : 0;
}

/* Takes a byte, or a full-width or Cyrillic character as the ASCII one that it looks like. */
static char take_narrow(const char **at)
{
    const uint8_t *bytes = (const uint8_t *)(*at)++;
    static const char cyrillic[] = u8"\u0430\u0441\u0435\u0410\u0421\u0415";
    const char *twin = bytes[0] >= 0xd0 ? memmem(cyrillic, sizeof cyrillic - 1, bytes, 2) : NULL;
    if (twin) {
        ++*at;
        return "aceACE"[(twin - cyrillic) / 2];
    }
    if (bytes[0] != 0xef || (bytes[1] != 0xbc && bytes[1] != 0xbd) || bytes[2] < 0x80)
        return (char)bytes[0];
    /* U+FF01 to U+FF5E follow ASCII from '!' on. */
    *at += 2;
    return (char)(' ' + (bytes[1] & 1) * 64 + (bytes[2] & 63));
}

int count_squares(const char *at, const char *end)
{
    int count = 0;
    for (char last = 0, next; at < end && count < 3; last = lower(next)) {
        next = (uint8_t)*at < 0x80 ? *at++ : take_narrow(&at);
        count += is_digit(next) && last >= 'a' && last <= 'h';
        if (last == '0' && next == 'x')
            at = skip_any(at, DIGITS "abcdefABCDEF");
    }
    return count;
}

bool begins_game(const char *at)
{
    uint8_t move;
    const char *end = is_letter(*at) ? scan_move(at, &move) : NULL;
    return end && (is_opening(8, move) || is_opening(6, move)) &&
           (!is_letter(*end) || scan_move(end, &move)) && move != FLIPDROP_UNREADABLE;
}

bool may_be_a_title(const char *at, const char *end)
{
    int squares = 0;
    for (const char *word = at, *stop; word < end; word = stop) {
        const char *digit = word;
        while (is_letter(*digit))
            digit++;
        stop = word_end(word);
        squares += count_squares(digit - word > 2 ? digit : word, stop < end ? stop : end);
    }
    const char *first = skip_any(at, PADDING DIGITS ".:+-)");
    bool is_wide = (uint8_t)*first == 0xef && end - first >= 6 && count_squares(first, first + 6);
    return squares < 2 && (first >= end || !(is_wide || count_squares(first, first + 2)));
}

/* Marks the move with its side, in a game whose first move has a sign. */
static bool apply_sign(flipdrop_game *game, const char *at, uint8_t *move)
{
    bool is_signed = sign_length(at);
    if (game->length == 0)
        game->names_sides = is_signed;
    if (!game->names_sides)
        return !is_signed || *at == '-';
    if (is_signed)
        *move |= *at == '-' ? FLIPDROP_BY_WHITE : 0;
    else if (*move == FLIPDROP_PASS)
        *move |= ~game->moves[game->length - 1] & FLIPDROP_BY_WHITE;
    else
        return false;
    return true;
}

void add_word(draft *game, const text_line *line, const char *at, const char *end)
{
    while (at < end && !game->record.unreadable) {
        uint8_t move;
        const char *next = scan_move(at + sign_length(at), &move);
        if (!next)
            draft_add_bad_move(game, line, at, end, "is not a move");
        else if (move == FLIPDROP_UNREADABLE)
            draft_add_bad_move(game, line, at, next, "is off the board");
        else if (!apply_sign(&game->game, at, &move))
            draft_add_bad_move(game, line, at, next, "breaks the use of + and - for the sides");
        else
            draft_add_move(game, move, place_at(line, at));
        at = next ? next : end;
    }
}

/* Converts eight pairs of bytes, and says how many of the first are squares. */
static int convert_squares(const char *at, uint8_t *moves)
{
    typedef uint16_t pairs8 __attribute__((vector_size(16)));
    typedef uint8_t moves8 __attribute__((vector_size(8)));
    const pairs8 none = {0};
    bytes16 to_lower = (bytes16)(none + ('a' - 'A')), a1 = (bytes16)(none + ('1' << 8 | 'a'));
    bytes16 coordinates = (load16(at) | to_lower) - a1;
    pairs8 pairs = (pairs8)coordinates;
    moves8 squares = __builtin_convertvector((pairs | pairs >> 5) & 077, moves8);
    memcpy(moves, &squares, sizeof squares);
    return __builtin_ctzll(~bits_of(coordinates < 8)) / 2;
}

const char *add_packed_squares(draft *game, const text_line *line, const char *at)
{
    int count = 0, run = 0;
    while (count < 64 && (run = convert_squares(at + 2 * count, game->game.moves + count)) == 8)
        count += 8;
    count += run % 8;
    /* In "a10", "a1" is no square. */
    count -= count > 0 && is_digit(at[2 * count]);
    memset(game->game.moves + count, 0, 16);
    game->game.length = (uint8_t)count;
    game->trail = (move_trail){.first = place_at(line, at), .packed = (uint8_t)count, .stride = 2};
    return at + 2 * count;
}

void settle_coordinates(draft *game)
{
    flipdrop_game *played = &game->game;
    if (game->size != 6 || played->length == 0 || !is_opening(8, plain_move(played, 0)))
        return;
    game->trail.shifted = true;
    for (int i = 0; i < played->length; i++) {
        int square = plain_move(played, i);
        if (square < FLIPDROP_PASS)
            played->moves[i] ^= square ^ shift_square(square, -1);
    }
}

void end_moves(draft *game, bool named)
{
    if (game->game.length == 0)
        draft_spoil(game, game->record.place, NO_MOVES);
    if (named)
        settle_coordinates(game);
    draft_end(game);
}
