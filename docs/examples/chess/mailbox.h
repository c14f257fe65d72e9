/* The naive side: chess on an array of letters, where a move is legal if the king is safe after it.
 *
 * To test another engine against it, build mailbox.c and fen.c with yours, as C or as C++. Name
 * moves as UCI does (e2e4, e1g1 for castling, a7a8q), and show these, in this order:
 *
 *   board       8x8 cells from a1, b1, ... to h8: PNBRQK, pnbrqk, and a dot if empty
 *   side        text: w or b
 *   castling    text: some of KQkq in that order, or a dash
 *   en passant  text: a square such as e3, or a dash
 *
 * Engines differ in when they record an en passant square, so it is shown only if a capture there
 * is legal. As in perft, only mate and stalemate end a game.
 */
#ifndef MAILBOX_H
#define MAILBOX_H

#include <flipdrop/game.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char squares[120]; /* 12 rows of 10: the board in a wall that even a knight cannot jump */
    bool white_to_move;
    bool may_castle[4]; /* in the order KQkq */
    int en_passant;     /* the square that a pawn has just skipped, or 0 */
} mailbox;

bool mailbox_start(mailbox *m, const char *position);
int mailbox_moves(mailbox *m, uint32_t *moves);
void mailbox_play(mailbox *m, uint32_t move);
void mailbox_name(const mailbox *m, uint32_t move, char *text);
void mailbox_show(flipdrop_view *view, const mailbox *m);

#ifdef __cplusplus
}
#endif

#endif
