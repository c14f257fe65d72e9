#include "mailbox.h"

#include <string.h>

#include "fen.h"

enum { EMPTY = '.', WALL = '#' };
enum { NORTH = 10, SOUTH = -10, EAST = 1, WEST = -1 };
enum { A1 = 21, E1 = 25, H1 = 28, A8 = 91, E8 = 95, H8 = 98 };

/* Each list of steps ends with 0. */
static const int rook_steps[] = {-10, -1, 1, 10, 0};
static const int bishop_steps[] = {-11, -9, 9, 11, 0};
static const int royal_steps[] = {-11, -10, -9, -1, 1, 9, 10, 11, 0};
static const int knight_steps[] = {-21, -19, -12, -8, 8, 12, 19, 21, 0};

static const struct {
    int king, rook;
} castlings[4] = {{E1, H1}, {E1, A1}, {E8, H8}, {E8, A8}};

/* Squares and pieces. A kind of piece is its lower-case letter. */

static int square_at(int rank, int file)
{
    return A1 + NORTH * rank + file;
}

static int rank_of(int square)
{
    return (square - A1) / NORTH;
}

static void name_square(int square, char *text)
{
    text[0] = (char)('a' + (square - A1) % NORTH);
    text[1] = (char)('1' + rank_of(square));
}

static bool belongs_to(char piece, bool white)
{
    return white ? piece >= 'A' && piece <= 'Z' : piece >= 'a' && piece <= 'z';
}

static char kind_of(char piece)
{
    return belongs_to(piece, true) ? (char)(piece - 'A' + 'a') : piece;
}

static char piece_of(char kind, bool white)
{
    return white ? (char)(kind - 'a' + 'A') : kind;
}

static int forward(bool white)
{
    return white ? NORTH : SOUTH;
}

/* Attacks */

static bool is_a_step_from(const mailbox *m, int square, const int *steps, char piece)
{
    for (; *steps; steps++)
        if (m->squares[square + *steps] == piece)
            return true;
    return false;
}

static bool is_in_sight_of(const mailbox *m, int square, const int *steps, char piece, char queen)
{
    for (; *steps; steps++) {
        int from = square + *steps;
        while (m->squares[from] == EMPTY)
            from += *steps;
        if (m->squares[from] == piece || m->squares[from] == queen)
            return true;
    }
    return false;
}

static bool is_attacked(const mailbox *m, int square, bool by_white)
{
    const int pawn_steps[] = {WEST - forward(by_white), EAST - forward(by_white), 0};
    char queen = piece_of('q', by_white);
    return is_a_step_from(m, square, pawn_steps, piece_of('p', by_white)) ||
           is_a_step_from(m, square, knight_steps, piece_of('n', by_white)) ||
           is_a_step_from(m, square, royal_steps, piece_of('k', by_white)) ||
           is_in_sight_of(m, square, bishop_steps, piece_of('b', by_white), queen) ||
           is_in_sight_of(m, square, rook_steps, piece_of('r', by_white), queen);
}

static bool is_in_check(const mailbox *m, bool white)
{
    const char *king = (const char *)memchr(m->squares, piece_of('k', white), sizeof m->squares);
    return is_attacked(m, (int)(king - m->squares), !white);
}

/* Playing. A move has a byte each for its two squares, and for the kind that it promotes to. */

static uint32_t move_of(int from, int to, char promotion)
{
    return (uint32_t)from | (uint32_t)to << 8 | (uint32_t)promotion << 16;
}

static void carry(mailbox *m, int from, int to)
{
    m->squares[to] = m->squares[from];
    m->squares[from] = EMPTY;
}

void mailbox_play(mailbox *m, uint32_t move)
{
    int from = move & 255, to = move >> 8 & 255, ahead = forward(m->white_to_move);
    char kind = kind_of(m->squares[from]), promotion = (char)(move >> 16);

    carry(m, from, to);
    if (promotion)
        m->squares[to] = piece_of(promotion, m->white_to_move);
    if (kind == 'p' && to == m->en_passant)
        m->squares[to - ahead] = EMPTY;
    if (kind == 'k' && to == from + 2 * EAST)
        carry(m, from + 3 * EAST, from + EAST);
    if (kind == 'k' && to == from + 2 * WEST)
        carry(m, from + 4 * WEST, from + WEST);

    for (int right = 0; right < 4; right++) {
        int king = castlings[right].king, rook = castlings[right].rook;
        if (from == king || from == rook || to == rook)
            m->may_castle[right] = false;
    }
    m->en_passant = kind == 'p' && to == from + 2 * ahead ? from + ahead : 0;
    m->white_to_move = !m->white_to_move;
}

static bool leaves_king_safe(const mailbox *m, uint32_t move)
{
    mailbox after = *m;
    mailbox_play(&after, move);
    return !is_in_check(&after, m->white_to_move);
}

/* Listing moves. Each function writes at `end`, and returns the new end. */

static uint32_t *add_pawn_move(uint32_t *end, int from, int to)
{
    if (rank_of(to) == 0 || rank_of(to) == 7)
        for (const char *kind = "nbrq"; *kind; kind++)
            *end++ = move_of(from, to, *kind);
    else
        *end++ = move_of(from, to, 0);
    return end;
}

static uint32_t *add_pawn_moves(uint32_t *end, const mailbox *m, int from)
{
    bool white = m->white_to_move;
    int next = from + forward(white), beyond = next + forward(white);
    if (m->squares[next] == EMPTY) {
        end = add_pawn_move(end, from, next);
        if (rank_of(from) == (white ? 1 : 6) && m->squares[beyond] == EMPTY)
            end = add_pawn_move(end, from, beyond);
    }
    for (int to = next + WEST; to <= next + EAST; to += 2)
        if (belongs_to(m->squares[to], !white) || to == m->en_passant)
            end = add_pawn_move(end, from, to);
    return end;
}

static uint32_t *add_piece_moves(uint32_t *end, const mailbox *m, int from)
{
    char kind = kind_of(m->squares[from]);
    const int *steps = kind == 'n'   ? knight_steps
                       : kind == 'b' ? bishop_steps
                       : kind == 'r' ? rook_steps
                                     : royal_steps;
    bool slides = kind != 'n' && kind != 'k';
    for (; *steps; steps++) {
        int to = from + *steps;
        for (; slides && m->squares[to] == EMPTY; to += *steps)
            *end++ = move_of(from, to, 0);
        if (m->squares[to] == EMPTY || belongs_to(m->squares[to], !m->white_to_move))
            *end++ = move_of(from, to, 0);
    }
    return end;
}

static uint32_t *add_castling(uint32_t *end, const mailbox *m, int right)
{
    int king = castlings[right].king, rook = castlings[right].rook;
    int step = rook > king ? EAST : WEST, square = king + step;
    bool white = m->white_to_move;
    if (!m->may_castle[right] || !belongs_to(m->squares[king], white))
        return end;
    while (m->squares[square] == EMPTY)
        square += step;
    if (square == rook && !is_attacked(m, king, !white) && !is_attacked(m, king + step, !white))
        *end++ = move_of(king, king + 2 * step, 0);
    return end;
}

int mailbox_moves(mailbox *m, uint32_t *moves)
{
    uint32_t *end = moves;
    for (int from = A1; from <= H8; from++) {
        if (!belongs_to(m->squares[from], m->white_to_move))
            continue;
        bool is_pawn = kind_of(m->squares[from]) == 'p';
        end = is_pawn ? add_pawn_moves(end, m, from) : add_piece_moves(end, m, from);
    }
    for (int right = 0; right < 4; right++)
        end = add_castling(end, m, right);

    int count = 0;
    for (const uint32_t *move = moves; move < end; move++)
        if (leaves_king_safe(m, *move))
            moves[count++] = *move;
    return count;
}

/* Starting, naming and showing */

bool mailbox_start(mailbox *m, const char *position)
{
    fen setup;
    if (!read_fen(&setup, position))
        return false;
    memset(m->squares, WALL, sizeof m->squares);
    for (int rank = 0; rank < 8; rank++)
        memcpy(&m->squares[square_at(rank, 0)], &setup.squares[8 * rank], 8);
    m->white_to_move = setup.white_to_move;
    memcpy(m->may_castle, setup.may_castle, sizeof m->may_castle);
    m->en_passant = setup.en_passant ? square_at(setup.en_passant / 8, setup.en_passant % 8) : 0;
    return !is_in_check(m, !m->white_to_move);
}

void mailbox_name(const mailbox *m, uint32_t move, char *text)
{
    (void)m;
    name_square(move & 255, text);
    name_square(move >> 8 & 255, text + 2);
    text[4] = (char)(move >> 16);
    text[5] = '\0';
}

static bool can_take_en_passant(const mailbox *m)
{
    int victim = m->en_passant - forward(m->white_to_move);
    for (int from = victim + WEST; from <= victim + EAST; from += 2)
        if (m->squares[from] == piece_of('p', m->white_to_move) &&
            leaves_king_safe(m, move_of(from, m->en_passant, 0)))
            return true;
    return false;
}

void mailbox_show(flipdrop_view *view, const mailbox *m)
{
    uint8_t board[64];
    for (int rank = 0; rank < 8; rank++)
        memcpy(&board[8 * rank], &m->squares[square_at(rank, 0)], 8);
    char castling[5] = "-", en_passant[3] = "-";
    for (int right = 0, length = 0; right < 4; right++)
        if (m->may_castle[right])
            castling[length++] = "KQkq"[right];
    if (m->en_passant && can_take_en_passant(m))
        name_square(m->en_passant, en_passant);

    flipdrop_show_cells(view, "board", board, 8, 8);
    flipdrop_show_text(view, "side", m->white_to_move ? "w" : "b");
    flipdrop_show_text(view, "castling", castling);
    flipdrop_show_text(view, "en passant", en_passant);
}
