#include "fen.h"

#include <stdio.h>
#include <string.h>

static bool read_squares(fen *setup, const char *text)
{
    memset(setup->squares, '.', 64);
    for (int rank = 7; rank >= 0; rank--, text++) {
        int file = 0;
        for (; file < 8; text++) {
            if (*text >= '1' && *text <= '8')
                file += *text - '0';
            else if (*text && strchr(rank == 0 || rank == 7 ? "NBRQKnbrqk" : "PNBRQKpnbrqk", *text))
                setup->squares[8 * rank + file++] = *text;
            else
                return false;
        }
        if (file != 8 || *text != (rank > 0 ? '/' : '\0'))
            return false;
    }
    return true;
}

static bool has_one(const fen *setup, char piece)
{
    int count = 0;
    for (int square = 0; square < 64; square++)
        count += setup->squares[square] == piece;
    return count == 1;
}

static bool read_castling(fen *setup, const char *text)
{
    static const int kings[4] = {4, 4, 60, 60}, rooks[4] = {7, 0, 63, 56};
    for (int right = 0; right < 4; right++) {
        bool at_home = setup->squares[kings[right]] == "KKkk"[right] &&
                       setup->squares[rooks[right]] == "RRrr"[right];
        setup->may_castle[right] = strchr(text, "KQkq"[right]) != NULL;
        if (setup->may_castle[right] && !at_home)
            return false;
    }
    return strcmp(text, "-") == 0 || strspn(text, "KQkq") == strlen(text);
}

static bool read_en_passant(fen *setup, const char *text)
{
    setup->en_passant = 0;
    if (strcmp(text, "-") == 0)
        return true;
    bool white = setup->white_to_move;
    if (text[0] < 'a' || text[0] > 'h' || strcmp(text + 1, white ? "6" : "3") != 0)
        return false;
    setup->en_passant = 8 * (text[1] - '1') + text[0] - 'a';
    const char *skipped = &setup->squares[setup->en_passant];
    int ahead = white ? 8 : -8;
    return skipped[ahead] == '.' && skipped[0] == '.' && skipped[-ahead] == (white ? 'p' : 'P');
}

bool read_fen(fen *setup, const char *text)
{
    if (strcmp(text, "startpos") == 0)
        text = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
    char squares[80], side[8], castling[8], en_passant[8];
    if (sscanf(text, "%79s %7s %7s %7s", squares, side, castling, en_passant) != 4)
        return false;
    setup->white_to_move = strcmp(side, "w") == 0;
    return (setup->white_to_move || strcmp(side, "b") == 0) && read_squares(setup, squares) &&
           has_one(setup, 'K') && has_one(setup, 'k') && read_castling(setup, castling) &&
           read_en_passant(setup, en_passant);
}
