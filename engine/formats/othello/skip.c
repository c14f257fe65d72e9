/* Text that holds no game. */
#include "formats/othello/notation.h"

const char *notation_advice(const draft *game, const char *at)
{
    const int shortest_bitboard = 15; /* in digits, which is more than a time has */
    const char *first = skip_any(at, PADDING "[(");
    if (starts_with(first, "0x") || skip_any(first, DIGITS) - first >= shortest_bitboard)
        return "; bitboards are not read, as programs differ in their bit order";
    return count_numbers(at, BETWEEN_NUMBERS) > 1
               ? ADVICE(game, "; if these numbers are squares, use ", "format", "squares")
               : "";
}

void skip_text(draft *game, const text_line *line, const char *at, const char *end)
{
    int side;
    const char *advice = notation_advice(game, at), *side_end = position_scan_side(at, &side);
    bool may_be_title = !*advice && may_be_a_title(at, end) && !position_find(at) &&
                        (!side_end || *skip_any(side_end, PADDING) != '\n');
    char kind[96];
    stpcpy(stpcpy(kind, "a game"), advice);
    draft_skip(game, line, at, end, may_be_title, kind);
}

bool skip_line(draft *game, const text_line *line)
{
    if (!is_plain_filler(line->start))
        skip_text(game, line, skip_spaces(line->start), line->end);
    return true;
}
