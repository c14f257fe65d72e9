/* All that flipdrop needs to know of the engine. In this folder, try: flipdrop check */
#include <flipdrop/candidate.h>
#include <flipdrop/game.h>

#include "engine.h"
#include "mailbox.h"

/* flipdrop finds each of a side's functions by the name of its type. */
#define position_start set_position
#define position_moves legal_moves
#define position_play make_move
#define position_undo unmake_move

void candidate_init(void)
{
    init_tables();
}

static void name_square(int square, char *text)
{
    text[0] = (char)('a' + square % 8);
    text[1] = (char)('1' + square / 8);
}

static void position_name(const position *p, uint32_t move, char *text)
{
    (void)p;
    name_square(move_from(move), text);
    name_square(move_to(move), text + 2);
    text[4] = move_promotion(move) ? PIECE_LETTERS[8 * BLACK + move_promotion(move)] : '\0';
    text[5] = '\0';
}

static void position_show(flipdrop_view *view, const position *p)
{
    uint8_t board[64];
    for (int square = 0; square < 64; square++)
        board[square] = PIECE_LETTERS[p->piece_on[square]];
    char castling[5] = "-", en_passant[3] = "-";
    for (int right = 0, length = 0; right < 4; right++)
        if (p->castling >> right & 1)
            castling[length++] = "KQkq"[right];
    if (p->en_passant)
        name_square(p->en_passant, en_passant);

    flipdrop_show_cells(view, "board", board, 8, 8);
    flipdrop_show_text(view, "side", p->side == WHITE ? "w" : "b");
    flipdrop_show_text(view, "castling", castling);
    flipdrop_show_text(view, "en passant", en_passant);

    /* The mailbox has no hash to compare, so the engine is held to its own definition. */
    flipdrop_expect(view, "the running hash is right", p->hash == hash_from_scratch(p));
}

FLIPDROP_GAME_WITH_UNDO(chess, mailbox, position);
