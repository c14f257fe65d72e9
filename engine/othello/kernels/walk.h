#ifndef OTHELLO_WALK_H
#define OTHELLO_WALK_H

#include "kernel.h"

#define walk_game KERNEL(walk_game)

/* Replays one game, move by move. Only this tells one fault from another. */
flipdrop_result walk_game(const flipdrop_game *game);

INLINE bool has_valid_start(const flipdrop_game *game)
{
    return is_position(SIZE, game->black, game->white) && game->side <= FLIPDROP_WHITE &&
           game->length <= FLIPDROP_MAX_MOVES;
}

#endif
