#include "formats/othello/notation.h"

#define BETWEEN_ROWS " \t/,\"'"
#define AROUND_SQUARES PADDING ":=()[]{}"

enum { EMPTY = 2, AMBIGUOUS, NO_DISC };

/* FLIPDROP_BLACK, FLIPDROP_WHITE or one of the above. */
static int disc_of(char symbol)
{
    /* Each is 1 more than its disc, so that 0 is left for the other symbols. */
    static const uint8_t discs[256] = {
        ['X'] = 1, ['x'] = 1, ['*'] = 1, ['#'] = 1, ['B'] = 1, ['b'] = 1, ['O'] = 2,
        ['o'] = 2, ['W'] = 2, ['w'] = 2, ['-'] = 3, ['.'] = 3, ['0'] = 4};
    return discs[(uint8_t)symbol] ? discs[(uint8_t)symbol] - 1 : NO_DISC;
}

static const char *skip_discs(const char *at)
{
    return skip_any(at, "Xx*#BbOoWw-.0");
}

static bool ends_word(char c)
{
    return is_one_of(c, "\n" AROUND_SQUARES "%/");
}

/* Generous, so that a damaged position keeps its row instead of being skipped. */
static bool looks_like_position(const char *at, int shortest)
{
    const int plainly_enough = 30, most_damage = 4;
    int counts[NO_DISC + 1] = {0};
    bool is_rule = is_one_of(*at, "-*.#");
    for (int seen = 0; counts[NO_DISC] < most_damage && seen <= 2 * 64; at++, seen++) {
        int disc = disc_of(*at);
        if (disc == NO_DISC && is_one_of(*at, "\n;|%]"))
            break;
        counts[disc] += disc != NO_DISC || !is_one_of(*at, BETWEEN_ROWS);
    }
    int discs = counts[FLIPDROP_BLACK] + counts[FLIPDROP_WHITE];
    bool is_banner = is_rule && counts[NO_DISC] == most_damage && !counts[FLIPDROP_WHITE] &&
                     !(counts[FLIPDROP_BLACK] && counts[EMPTY]);
    return discs > 0 && !is_banner &&
           discs + counts[EMPTY] + counts[AMBIGUOUS] >=
               (counts[NO_DISC] ? plainly_enough : shortest);
}

const char *position_find(const char *at)
{
    const int shortest = 12, shortest_after_id = 30, shortest_row = 6, most_id_words = 16;
    const char *first = skip_any(at, AROUND_SQUARES), *word = first;
    for (int words = 0; *word != '\n' && !begins_game(word) && words < most_id_words; words++) {
        const char *end = skip_discs(word),
                   *next = skip_any(skip_until(end, AROUND_SQUARES), AROUND_SQUARES);
        /* An id may be "0" or "b". */
        bool is_id = end - word < shortest_row && (*word == '0' || disc_of(*next) == NO_DISC ||
                                                   skip_discs(next) - next >= shortest_row);
        if (end > word && ends_word(*end) && !is_id &&
            looks_like_position(word, words ? shortest_after_id : shortest))
            return word;
        word = next;
    }
    return !begins_game(first) && looks_like_position(first, shortest) ? first : NULL;
}

const char *position_scan_side(const char *at, int *side)
{
    const char *end = at;
    do {
        for (end = at = skip_any(end, AROUND_SQUARES "/"); is_letter(*end) || *end == '*';)
            end++;
    } while (find_word(at, end, "side turn player next to move") >= 0);
    *side = disc_of(*at);
    if (*side >= EMPTY || !ends_word(*end == '.' ? end[1] : *end) ||
        (end - at > 1 && find_word(at, end, "black white") < 0))
        return NULL;
    at = skip_spaces(end);
    return starts_with(at, "to move") || starts_with(at, "to play") ? at + strlen("to move") : end;
}

int position_count(const char *at)
{
    int count = 0;
    for (; disc_of(*(at = skip_any(at, BETWEEN_ROWS))) != NO_DISC; at++)
        count++;
    return count;
}

bool is_filler(const text_line *line)
{
    const char *at = skip_any(line->start, PADDING), *end = *at == '#' ? skip_any(at, "#Oo-.") : at;
    return is_plain_filler(at) &&
           !(is_board((int)(end - at)) && skip_until(at, "Oo") < end && ends_word(*end));
}

/* Collects the squares, which may be spaced in any way. A side that is written with no space
 * before it is collected too, and so is one that follows 36 single squares. */
static const char *collect(draft *game, const char *at, flipdrop_place place, uint8_t *discs,
                           int *count)
{
    const int first_width = (int)(skip_discs(at) - at);
    for (int width = 0; *count < 64;) {
        const char *word = skip_any(at, BETWEEN_ROWS), *end = skip_discs(word);
        bool is_complete = is_board(*count) || is_board(*count - 1);
        if ((end == word && *count > 0) ||
            (is_complete && (!ends_word(*end) || (end - word < 3 && width > 2))))
            break;
        width = (int)(end - word);
        if (width == 1 && first_width > 2 && is_board(*count + 1) &&
            disc_of(*skip_spaces(end)) == NO_DISC)
            break;
        for (at = word; at < end; at++, ++*count) {
            discs[*count < 64 ? *count : 64] = (uint8_t)disc_of(*at);
            if (*at == '0')
                draft_spoil(game, place,
                            "0 is black to some programs and white to others; write X or O");
        }
        if (!ends_word(*end))
            draft_spoil(game, place, "square %d ('%s') is none of X, O and -", *count + 1,
                        quote(end, end + 1).text);
        if (width == 0)
            break;
    }
    return at;
}

const char *position_scan(draft *game, const char *at, flipdrop_place place, bool *has_side)
{
    uint8_t discs[64 + 1];
    int count = 0, side = FLIPDROP_BLACK;
    at = collect(game, skip_spaces(at), place, discs, &count);
    const char *next = skip_any(at, BETWEEN_ROWS), *side_end = position_scan_side(at, &side);
    /* With another side after it, the last symbol was one square too many. */
    bool is_joined = is_board(count - 1) && !side_end;
    if (is_joined)
        side = discs[--count];
    if (!is_board(count))
        draft_spoil(game, place, "a position has 36 or 64 squares, not %d", count);
    else if (is_joined ? side == EMPTY : disc_of(*next) == EMPTY && ends_word(next[1]))
        draft_spoil(game, place, "the side to move is neither X nor O");
    *has_side = is_joined || side_end;
    if (game->record.unreadable)
        return at;

    int size = count == 64 ? 8 : 6;
    uint64_t sides[EMPTY + 1] = {0};
    for (int i = 0; i < count; i++)
        sides[discs[i]] |= UINT64_C(1) << (i / size * 8 + i % size);
    draft_set_start(game, size, sides[FLIPDROP_BLACK], sides[FLIPDROP_WHITE],
                    *has_side ? side : FLIPDROP_BLACK);
    return side_end ? side_end : at;
}
