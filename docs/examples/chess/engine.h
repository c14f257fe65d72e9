/* The fast side: a legal move generator on bitboards, with undo and a running hash.
 * It stands for your engine, so it knows nothing of flipdrop. Bit 8 * rank + file is a square.
 */
#ifndef ENGINE_H
#define ENGINE_H

#include <stdbool.h>
#include <stdint.h>

enum { WHITE, BLACK };
enum { NONE, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS };
enum { MAX_PLIES = 2048 };

/* By 8 * colour + kind, which is how a piece is numbered. */
#define PIECE_LETTERS ".PNBRQK..pnbrqk"

/* What unmake_move cannot work out from the move. */
typedef struct {
    uint64_t hash;
    uint8_t captured, castling, en_passant;
} undo_record;

typedef struct {
    uint64_t by_colour[2], by_kind[KINDS];
    uint8_t piece_on[64];
    int side;
    int castling;   /* a bit for each of KQkq, from the lowest */
    int en_passant; /* where a pawn may legally capture so, or 0 */
    uint64_t hash;
    int ply;
    undo_record history[MAX_PLIES];
} position;

/* A move has six bits for each of its squares, and then the kind that it promotes to, or NONE. */
static inline int move_from(uint32_t move)
{
    return move & 63;
}

static inline int move_to(uint32_t move)
{
    return move >> 6 & 63;
}

static inline int move_promotion(uint32_t move)
{
    return move >> 12;
}

/* Call this before any of the rest. */
void init_tables(void);

/* Returns false if the text is not the FEN of a legal position. */
bool set_position(position *p, const char *text);

/* Returns how many moves it wrote. */
int legal_moves(const position *p, uint32_t *moves);

void make_move(position *p, uint32_t move);
void unmake_move(position *p, uint32_t move);
uint64_t hash_from_scratch(const position *p);

#endif
