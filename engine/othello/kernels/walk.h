#ifndef OTHELLO_WALK_H
#define OTHELLO_WALK_H

#include "kernel.h"

#define walk_game KERNEL(walk_game)
#define walk_games KERNEL(walk_games)

/* Replays one game, move by move. Only this tells one fault from another. */
flipdrop_result walk_game(const flipdrop_game *game);

/* The same for a short batch, with a game in each word of a vector. */
replay_kernel walk_games;

INLINE bool has_valid_start(const flipdrop_game *game)
{
    return is_position(SIZE, game->black, game->white) && game->side <= FLIPDROP_WHITE &&
           game->length <= FLIPDROP_MAX_MOVES;
}

/* For a game whose moves were all good. `legal` is for the side to move. */
INLINE void write_good_result(flipdrop_result *result, const flipdrop_game *game, uint64_t black,
                              uint64_t white, uint64_t legal, uint64_t other_legal, int plies)
{
    int placed = count_discs((black | white) ^ (game->black | game->white));
    *result = (flipdrop_result){
        .black = black,
        .white = white,
        .legal = legal,
        .status = legal | other_legal ? FLIPDROP_UNFINISHED : FLIPDROP_FINISHED,
        .side = (game->side + plies) & 1,
        .played = game->length,
        .passes = (uint8_t)(plies - placed),
        .plies = (uint8_t)plies,
    };
}

#endif
