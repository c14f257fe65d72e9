/* What the ways of playing random games share. In each, all games are at the same ply: one
 * that must pass, or has finished, places no disc. So a game's length is known only from its
 * last move, and play goes on until no game has moved for two plies. */
#ifndef OTHELLO_PLAYOUT_H
#define OTHELLO_PLAYOUT_H

#include "streams.h"

#define play_sliced KERNEL(play_sliced)
#define play_on_bitboards KERNEL(play_on_bitboards)

/* The games must be among LANES that begin a stream. */
playout_kernel play_sliced;
/* The games must share a stream. */
playout_kernel play_on_bitboards;

/* A game's index in the outputs, and that of its position in the inputs. It saves a division
 * for each game. */
typedef struct cursor {
    size_t index, position, next_position_at;
} cursor;

INLINE cursor cursor_at(const random_games *call, size_t index)
{
    size_t position = index / call->each;
    return (cursor){index, position, (position + 1) * call->each};
}

INLINE void advance(const random_games *call, cursor *game)
{
    if (++game->index == game->next_position_at) {
        game->position++;
        game->next_position_at += call->each;
    }
}

/* In halves, because gcc would clear the whole with a slow string instruction. */
INLINE void clear_moves(flipdrop_game *game)
{
    memset(game->moves, 0, FLIPDROP_MAX_MOVES / 2);
    memset(game->moves + FLIPDROP_MAX_MOVES / 2, 0, FLIPDROP_MAX_MOVES / 2);
}

/* Writes all that was asked for except the moves. `first_mover` and `second_mover` are the
 * discs at the end. */
INLINE void write_outcome(const random_games *call, cursor at, uint64_t first_mover,
                          uint64_t second_mover, uint8_t length)
{
    uint64_t mover = call->mover[at.position], opponent = call->opponent[at.position];
    uint8_t side = call->sides ? call->sides[at.position] : FLIPDROP_BLACK;
    if (call->scores)
        call->scores[at.index] = (int8_t)(count_discs(first_mover) - count_discs(second_mover));
    if (call->games) {
        flipdrop_game *game = &call->games[at.index];
        game->black = side ? opponent : mover;
        game->white = side ? mover : opponent;
        memset(&game->length, 0, sizeof *game - offsetof(flipdrop_game, length));
        game->length = length;
        game->side = side;
    }
    if (call->results) {
        int placed = count_discs((first_mover | second_mover) ^ (mover | opponent));
        call->results[at.index] = (flipdrop_result){.black = side ? second_mover : first_mover,
                                                    .white = side ? first_mover : second_mover,
                                                    .status = FLIPDROP_FINISHED,
                                                    .side = (side + length) % 2,
                                                    .played = length,
                                                    .passes = (uint8_t)(length - placed),
                                                    .plies = length};
    }
}

#endif
