#include "walk.h"

#include "bitboards.h"

typedef struct progress {
    uint64_t mover, opponent;
    int side, passes, plies;
} progress;

static progress after_ply(progress now, uint64_t disc, uint64_t flips)
{
    return (progress){now.opponent ^ flips, now.mover | flips | disc, !now.side,
                      now.passes + (disc == 0), now.plies + 1};
}

/* Changes `game` only if the move is good. */
static flipdrop_fault follow(progress *game, unsigned code, bool names_side)
{
    unsigned move = names_side ? code % FLIPDROP_BY_WHITE : code;
    bool is_pass = move == FLIPDROP_PASS;
    uint64_t disc = move < 64 ? UINT64_C(1) << move & board_squares(SIZE) : 0;
    if (!is_pass && !disc)
        return FLIPDROP_FAULT_OFF_BOARD;

    progress now = *game;
    uint64_t flips = one_flips_of(now.mover, now.opponent, move);
    bool stuck = !flips && !one_legal_moves(now.mover, now.opponent);
    if (stuck && !one_legal_moves(now.opponent, now.mover))
        return FLIPDROP_FAULT_AFTER_END;
    if (stuck && !is_pass) {
        now = after_ply(now, 0, 0);
        flips = one_flips_of(now.mover, now.opponent, move);
    }

    if (names_side && (int)(code / FLIPDROP_BY_WHITE) != now.side)
        return FLIPDROP_FAULT_WRONG_SIDE;
    if (is_pass && !stuck)
        return FLIPDROP_FAULT_NEEDLESS_PASS;
    if (!is_pass && !flips)
        return disc & (now.mover | now.opponent) ? FLIPDROP_FAULT_OCCUPIED
                                                 : FLIPDROP_FAULT_NO_FLIPS;
    *game = after_ply(now, disc, flips);
    return FLIPDROP_FAULT_NONE;
}

static flipdrop_status status_of(progress end, uint64_t legal, flipdrop_fault fault)
{
    if (fault)
        return fault == FLIPDROP_FAULT_OFF_BOARD ? FLIPDROP_INVALID : FLIPDROP_ILLEGAL;
    return legal || one_legal_moves(end.opponent, end.mover) ? FLIPDROP_UNFINISHED
                                                             : FLIPDROP_FINISHED;
}

flipdrop_result walk_game(const flipdrop_game *game)
{
    if (!has_valid_start(game))
        return (flipdrop_result){.status = FLIPDROP_INVALID, .fault = FLIPDROP_FAULT_START};

    progress now = {.mover = game->side ? game->white : game->black,
                    .opponent = game->side ? game->black : game->white,
                    .side = game->side};
    flipdrop_fault fault = FLIPDROP_FAULT_NONE;
    int played = 0;
    while (played < game->length && !(fault = follow(&now, game->moves[played], game->names_sides)))
        played++;

    uint64_t legal = one_legal_moves(now.mover, now.opponent);
    return (flipdrop_result){.black = now.side ? now.opponent : now.mover,
                             .white = now.side ? now.mover : now.opponent,
                             .legal = legal,
                             .status = (uint8_t)status_of(now, legal, fault),
                             .fault = (uint8_t)fault,
                             .side = (uint8_t)now.side,
                             .played = (uint8_t)played,
                             .passes = (uint8_t)now.passes,
                             .plies = (uint8_t)now.plies};
}
