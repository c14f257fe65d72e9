/* Othello's operations, and the kinds of input that they take. */
#ifndef OPS_OTHELLO_OTHELLO_H
#define OPS_OTHELLO_OTHELLO_H

#include "ops/implementation.h"

#include <flipdrop/othello.h>

/* NULL past the last. */
const operation *othello_operation_at(size_t index);

/* An operation is defined as an array of two: for the 6x6 board, and for the 8x8. */
#define BOTH_SIZES(call, ...)            \
    {"othello6." call, 6, __VA_ARGS__},  \
    {                                    \
        "othello8." call, 8, __VA_ARGS__ \
    }

/*  Kind               Columns                    Settings
 *  positions_kind     mover, opponent
 *  moves_kind         mover, opponent, square
 *  trees_kind         mover, opponent            the three options below
 *  games_kind         game
 *  played_games_kind  game, its result           first
 *  seed_kind          none                       seed, first
 *  starts_kind        mover, opponent, side      seed, first, the option EACH */
extern const input_kind positions_kind, moves_kind, trees_kind, games_kind, played_games_kind,
    seed_kind, starts_kind;
enum { DEPTH, CONVENTION, TABLE_BYTES };

#define MOVERS(cases) ((uint64_t *)(cases)->columns[0])
#define OPPONENTS(cases) ((uint64_t *)(cases)->columns[1])
#define SQUARES(cases) ((uint8_t *)(cases)->columns[2])
#define SIDES(cases) ((uint8_t *)(cases)->columns[2])
#define GAMES(cases) ((flipdrop_game *)(cases)->columns[0])
#define RESULTS(cases) ((flipdrop_result *)(cases)->columns[1])

static inline int size_of(const batch *cases)
{
    return cases->operation->size;
}

static inline bool has_squares(const batch *cases)
{
    return cases->operation->input == &moves_kind;
}

extern const value_type squares_type, outcome_type, game_type, result_type, ply_type, score_type;

/* Plain calls on any implementation. Each keeps the contract of its namesake in the library. */
flipdrop_error othello_moves(const implementation *rules, int size, const uint64_t *mover,
                             const uint64_t *opponent, uint64_t *legal, size_t count);
flipdrop_error othello_flips(const implementation *rules, int size, const uint64_t *mover,
                             const uint64_t *opponent, const uint8_t *squares, uint64_t *flips,
                             size_t count);
flipdrop_error othello_replay(const implementation *rules, int size, const flipdrop_game *games,
                              flipdrop_result *results, size_t count);
flipdrop_error othello_playout(const implementation *rules, int size, uint64_t seed, uint64_t first,
                               flipdrop_game *games, flipdrop_result *results, size_t count);
flipdrop_error othello_rollout_games(const implementation *rules, int size, uint64_t seed,
                                     uint64_t first, const uint64_t *mover,
                                     const uint64_t *opponent, const uint8_t *sides, size_t each,
                                     flipdrop_game *games, flipdrop_result *results, size_t count);
flipdrop_error othello_plies(const implementation *rules, int size, uint64_t first,
                             const flipdrop_game *games, const flipdrop_result *results,
                             flipdrop_ply *plies, size_t count);
/* An implementation with no table ignores `table_bytes`. */
flipdrop_error othello_perft(const implementation *rules, int size, int depth,
                             flipdrop_convention convention, size_t table_bytes,
                             const uint64_t *mover, const uint64_t *opponent, uint64_t *leaves,
                             size_t count);

#endif
