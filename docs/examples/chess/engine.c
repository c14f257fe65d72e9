#include "engine.h"

#include <stdlib.h>
#include <string.h>

#include "fen.h"

enum { A1 = 0, E1 = 4, H1 = 7, A8 = 56, E8 = 60, H8 = 63 };
enum { HORIZONTAL, VERTICAL, DIAGONAL, ANTIDIAGONAL, LINES };

#define BACK_RANKS UINT64_C(0xff000000000000ff)
#define PAWN_RANKS UINT64_C(0x00ff00000000ff00)

static const uint8_t rights_lost_at[64] = {
    [H1] = 1, [A1] = 2, [E1] = 1 | 2, [H8] = 4, [A8] = 8, [E8] = 4 | 8};

static uint64_t pawn_attacks[2][64], knight_attacks[64], king_attacks[64];
static uint64_t lines[64][LINES]; /* the other squares on each line through a square */
static uint64_t piece_keys[16][64], castling_keys[16], en_passant_keys[64], black_key;

static uint64_t bit(int square)
{
    return UINT64_C(1) << square;
}

static int lowest(uint64_t squares)
{
    return __builtin_ctzll(squares);
}

/* Tables */

static uint64_t next_key(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 32;
}

static void relate(int from, int to)
{
    int up = to / 8 - from / 8, right = to % 8 - from % 8;
    const bool is_on[LINES] = {up == 0, right == 0, up == right, up == -right};
    for (int line = 0; line < LINES; line++)
        if (is_on[line])
            lines[from][line] |= bit(to);
    if (abs(up * right) == 1)
        pawn_attacks[up > 0 ? WHITE : BLACK][from] |= bit(to);
    if (abs(up * right) == 2)
        knight_attacks[from] |= bit(to);
    if (abs(up) <= 1 && abs(right) <= 1)
        king_attacks[from] |= bit(to);
}

void init_tables(void)
{
    for (int square = 0; square < 64; square++) {
        for (int other = 0; other < 64; other++)
            if (other != square)
                relate(square, other);
        for (int piece = 0; piece < 16; piece++)
            piece_keys[piece][square] = next_key();
        en_passant_keys[square] = next_key();
    }
    for (int rights = 0; rights < 16; rights++)
        castling_keys[rights] = next_key();
    black_key = next_key();
}

/* Attacks */

/* Subtracting the nearest piece below from twice the nearest above sets all the bits between. */
static uint64_t slide(int square, int line, uint64_t occupied)
{
    uint64_t pieces = occupied & lines[square][line];
    uint64_t above = pieces & -bit(square), below = (pieces & (bit(square) - 1)) | 1;
    return (2 * (above & -above) - bit(63 - __builtin_clzll(below))) & lines[square][line];
}

static uint64_t piece_attacks(int kind, int square, uint64_t occupied)
{
    uint64_t attacks = kind == KNIGHT ? knight_attacks[square] : 0;
    if (kind == ROOK || kind == QUEEN)
        attacks |= slide(square, HORIZONTAL, occupied) | slide(square, VERTICAL, occupied);
    if (kind == BISHOP || kind == QUEEN)
        attacks |= slide(square, DIAGONAL, occupied) | slide(square, ANTIDIAGONAL, occupied);
    return attacks;
}

static uint64_t all_pieces(const position *p)
{
    return p->by_colour[WHITE] | p->by_colour[BLACK];
}

static int king_square(const position *p, int colour)
{
    return lowest(p->by_kind[KING] & p->by_colour[colour]);
}

/* The enemies of `colour` that would attack a square, if just the given squares were occupied. */
static uint64_t attackers(const position *p, int colour, int square, uint64_t occupied)
{
    const uint64_t *by_kind = p->by_kind;
    uint64_t found =
        (pawn_attacks[colour][square] & by_kind[PAWN]) |
        (knight_attacks[square] & by_kind[KNIGHT]) |
        (piece_attacks(BISHOP, square, occupied) & (by_kind[BISHOP] | by_kind[QUEEN])) |
        (piece_attacks(ROOK, square, occupied) & (by_kind[ROOK] | by_kind[QUEEN])) |
        (king_attacks[square] & by_kind[KING]);
    return found & p->by_colour[!colour];
}

/* Checks and pins */

/* The line through the king and a square, or nothing if there is none. */
static uint64_t line_through(int king, int square)
{
    for (int line = 0; line < LINES; line++)
        if (lines[king][line] & bit(square))
            return lines[king][line];
    return 0;
}

static uint64_t between(int king, int square)
{
    int low = king < square ? king : square, high = king + square - low;
    return line_through(king, square) & (bit(high) - 2 * bit(low));
}

/* Where a piece other than the king must land: in check, on the checker or in its way. */
static uint64_t useful_squares(const position *p, int king)
{
    uint64_t checkers = attackers(p, p->side, king, all_pieces(p));
    if (!checkers)
        return ~p->by_colour[p->side];
    return checkers & (checkers - 1) ? 0 : checkers | between(king, lowest(checkers));
}

/* Each of these is the only piece between its king and an enemy that slides that way. */
static uint64_t pinned_pieces(const position *p, int king)
{
    uint64_t pinned = 0, enemies = attackers(p, p->side, king, p->by_colour[!p->side]);
    for (; enemies; enemies &= enemies - 1) {
        uint64_t shields = between(king, lowest(enemies)) & all_pieces(p);
        if (!(shields & (shields - 1)))
            pinned |= shields;
    }
    return pinned;
}

/* Making and unmaking */

static int forward(int colour)
{
    return colour == WHITE ? 8 : -8;
}

/* The pawns that may legally capture en passant on a square. Two pawns leave their rank at once,
 * which the pins do not allow for, so each capture is tried on the occupied squares. */
static uint64_t en_passant_takers(const position *p, int to)
{
    int king = king_square(p, p->side);
    uint64_t victim = bit(to - forward(p->side)), takers = 0;
    uint64_t pawns = pawn_attacks[!p->side][to] & p->by_kind[PAWN] & p->by_colour[p->side];
    for (; pawns; pawns &= pawns - 1) {
        uint64_t pawn = pawns & -pawns, occupied = all_pieces(p) ^ pawn ^ bit(to) ^ victim;
        if (!(attackers(p, p->side, king, occupied) & ~victim))
            takers |= pawn;
    }
    return takers;
}

static void toggle(position *p, int piece, int square)
{
    p->by_colour[piece / 8] ^= bit(square);
    p->by_kind[piece % 8] ^= bit(square);
    p->piece_on[square] ^= piece;
    p->hash ^= piece_keys[piece][square];
}

/* Each step is its own inverse, and their order does not matter, so this also takes a move back. */
static void toggle_move(position *p, uint32_t move, int piece, int captured)
{
    int from = move_from(move), to = move_to(move), own = 8 * p->side;
    toggle(p, piece, from);
    toggle(p, move_promotion(move) ? own + move_promotion(move) : piece, to);
    if (captured)
        toggle(p, captured, to);
    if (piece == own + PAWN && p->en_passant && to == p->en_passant)
        toggle(p, piece ^ 8, to - forward(p->side));
    if (piece == own + KING && abs(to - from) == 2) {
        toggle(p, own + ROOK, to > from ? from + 3 : from - 4);
        toggle(p, own + ROOK, (from + to) / 2);
    }
}

void make_move(position *p, uint32_t move)
{
    int from = move_from(move), to = move_to(move), piece = p->piece_on[from];
    p->history[p->ply++] = (undo_record){p->hash, p->piece_on[to], p->castling, p->en_passant};
    toggle_move(p, move, piece, p->piece_on[to]);

    p->side = !p->side;
    p->hash ^= black_key;

    int castling = p->castling & ~rights_lost_at[from] & ~rights_lost_at[to];
    p->hash ^= castling_keys[p->castling] ^ castling_keys[castling];
    p->castling = castling;

    bool is_double_push = piece % 8 == PAWN && abs(to - from) == 16;
    int en_passant = is_double_push && en_passant_takers(p, (from + to) / 2) ? (from + to) / 2 : 0;
    p->hash ^= en_passant_keys[p->en_passant] ^ en_passant_keys[en_passant];
    p->en_passant = en_passant;
}

void unmake_move(position *p, uint32_t move)
{
    const undo_record *before = &p->history[--p->ply];
    p->side = !p->side;
    p->castling = before->castling;
    p->en_passant = before->en_passant;
    int piece = move_promotion(move) ? 8 * p->side + PAWN : p->piece_on[move_to(move)];
    toggle_move(p, move, piece, before->captured);
    p->hash = before->hash;
}

uint64_t hash_from_scratch(const position *p)
{
    uint64_t hash = castling_keys[p->castling] ^ en_passant_keys[p->en_passant];
    for (uint64_t pieces = all_pieces(p); pieces; pieces &= pieces - 1)
        hash ^= piece_keys[p->piece_on[lowest(pieces)]][lowest(pieces)];
    return p->side == BLACK ? hash ^ black_key : hash;
}

bool set_position(position *p, const char *text)
{
    fen setup;
    if (!read_fen(&setup, text))
        return false;
    *p = (position){.side = setup.white_to_move ? WHITE : BLACK};
    const char *letters = PIECE_LETTERS;
    for (int square = 0; square < 64; square++)
        if (setup.squares[square] != '.')
            toggle(p, (int)(strchr(letters, setup.squares[square]) - letters), square);
    for (int right = 0; right < 4; right++)
        p->castling |= setup.may_castle[right] << right;
    if (setup.en_passant && en_passant_takers(p, setup.en_passant))
        p->en_passant = setup.en_passant;
    p->hash = hash_from_scratch(p);
    return !attackers(p, !p->side, king_square(p, !p->side), all_pieces(p));
}

/* Listing moves. Each function writes at `end`, and returns the new end. */

static uint32_t *add_moves(uint32_t *end, int from, uint64_t targets, int promotion)
{
    for (; targets; targets &= targets - 1)
        *end++ = (uint32_t)(from | lowest(targets) << 6 | promotion << 12);
    return end;
}

static uint32_t *add_pawn_moves(uint32_t *end, const position *p, int from, uint64_t allowed)
{
    int next = from + forward(p->side);
    uint64_t empty = ~all_pieces(p), pushes = bit(next) & empty;
    if (pushes & ~BACK_RANKS && bit(from) & PAWN_RANKS)
        pushes |= bit(next + forward(p->side)) & empty;
    uint64_t captures = pawn_attacks[p->side][from] & p->by_colour[!p->side];
    uint64_t targets = (pushes | captures) & allowed;
    if (!(targets & BACK_RANKS))
        return add_moves(end, from, targets, NONE);
    for (int kind = KNIGHT; kind <= QUEEN; kind++)
        end = add_moves(end, from, targets, kind);
    return end;
}

static uint32_t *add_king_moves(uint32_t *end, const position *p, int king)
{
    /* The king is lifted, so that it does not hide the square behind it from a slider. */
    uint64_t occupied = all_pieces(p) ^ bit(king), safe = 0;
    for (uint64_t steps = king_attacks[king] & ~p->by_colour[p->side]; steps; steps &= steps - 1)
        if (!attackers(p, p->side, lowest(steps), occupied))
            safe |= steps & -steps;

    for (int wing = 0; wing < 2; wing++) {
        int step = wing == 0 ? 1 : -1, rook = wing == 0 ? king + 3 : king - 4;
        if (p->castling >> (2 * p->side + wing) & 1 && !(between(king, rook) & occupied) &&
            safe & bit(king + step) && !attackers(p, p->side, king, occupied) &&
            !attackers(p, p->side, king + 2 * step, occupied))
            safe |= bit(king + 2 * step);
    }
    return add_moves(end, king, safe, NONE);
}

int legal_moves(const position *p, uint32_t *moves)
{
    int king = king_square(p, p->side);
    uint64_t useful = useful_squares(p, king), pinned = pinned_pieces(p, king);
    uint32_t *end = add_king_moves(moves, p, king);

    for (uint64_t pieces = p->by_colour[p->side] ^ bit(king); pieces; pieces &= pieces - 1) {
        int from = lowest(pieces), kind = p->piece_on[from] % 8;
        uint64_t allowed = pinned & bit(from) ? useful & line_through(king, from) : useful;
        if (kind == PAWN)
            end = add_pawn_moves(end, p, from, allowed);
        else
            end = add_moves(end, from, piece_attacks(kind, from, all_pieces(p)) & allowed, NONE);
    }

    uint64_t takers = p->en_passant ? en_passant_takers(p, p->en_passant) : 0;
    for (; takers; takers &= takers - 1)
        end = add_moves(end, lowest(takers), bit(p->en_passant), NONE);
    return (int)(end - moves);
}
