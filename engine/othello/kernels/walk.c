#include "walk.h"

#include "lone.h"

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

/* Follows the moves from number `played` for as long as each simply flips discs, and returns
 * the number of the first that does not. The position stays in vector registers meanwhile. */
static int follow_plain_moves(progress *now, const flipdrop_game *game, int played)
{
    lone mover = lone_of(now->mover), opponent = lone_of(now->opponent);
    unsigned side_mark = game->names_sides ? FLIPDROP_BY_WHITE : 0, side = (unsigned)now->side;
    int first = played;
    for (; played < game->length; played++, side ^= 1) {
        unsigned move = game->moves[played] ^ side * side_mark;
        if (!is_empty_square(word_of(mover | opponent), move))
            break;
        lone flips = lone_flips(mover, opponent, move), moved = mover | lone_of(1) << move;
        if (!word_of(flips))
            break;
        mover = opponent ^ flips;
        opponent = moved | flips;
    }
    *now = (progress){word_of(mover), word_of(opponent), (int)side, now->passes,
                      now->plies + played - first};
    return played;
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
    while ((played = follow_plain_moves(&now, game, played)) < game->length &&
           !(fault = follow(&now, game->moves[played], game->names_sides)))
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
