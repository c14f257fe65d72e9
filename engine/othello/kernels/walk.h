#ifndef OTHELLO_WALK_H
#define OTHELLO_WALK_H

#include "kernel.h"

#define walk_game KERNEL(walk_game)
#define walk_games KERNEL(walk_games)

/* Replays one game, move by move. Only this tells one fault from another. */
flipdrop_result walk_game(const flipdrop_game *game);

/* The same for a short batch, with its games side by side. */
replay_kernel walk_games;

INLINE bool has_valid_start(const flipdrop_game *game)
{
    return is_position(SIZE, game->black, game->white) && game->side <= FLIPDROP_WHITE &&
           game->length <= FLIPDROP_MAX_MOVES;
}

/* Games played together take a written pass on trust that the game goes on. One that is not the
 * last move is borne out by the next. */
INLINE bool is_for_walk_game(const flipdrop_game *game)
{
    return !has_valid_start(game) ||
           (game->length > 0 && game->moves[game->length - 1] % FLIPDROP_BY_WHITE == FLIPDROP_PASS);
}

/* For a game whose moves were all good. `legal` is for the side to move. */
INLINE void write_good_result(flipdrop_result *result, const flipdrop_game *game, uint64_t black,
                              uint64_t white, uint64_t legal, uint64_t other_legal, int plies)
{
    int placed = count_discs((black | white) ^ (game->black | game->white));
    write_result(result, black, white, legal,
                 legal | other_legal ? FLIPDROP_UNFINISHED : FLIPDROP_FINISHED, game->side,
                 game->length, (unsigned)plies, (unsigned)placed);
}

#endif
