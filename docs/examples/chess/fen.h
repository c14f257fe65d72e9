/* Reads a chess position in Forsyth-Edwards Notation. This is all that the two sides share. */
#ifndef FEN_H
#define FEN_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Square 8 * rank + file: a1 is 0, h1 is 7 and h8 is 63. */
typedef struct {
    char squares[64]; /* PNBRQK for White, pnbrqk for Black, and a dot if empty */
    bool white_to_move;
    bool may_castle[4]; /* in the order KQkq */
    int en_passant;     /* the square that a pawn has just skipped, or 0 */
} fen;

/* Also takes "startpos". The move counters are ignored. Returns false if the text is not FEN, or
 * if the kings, pawns, castling rights or en passant square could not be so in a game. */
bool read_fen(fen *setup, const char *text);

#ifdef __cplusplus
}
#endif

#endif
