/* Othello on 6x6 and 8x8 boards. `size` is 6 or 8.
 *
 * A set of squares is a bitboard, in which bit 8 * row + column is a square on
 * both sizes:
 *
 *          a  b  c  d  e  f  g  h
 *      1   0  1  2  3  4  5  6  7
 *      2   8  9 10 11 12 13 14 15
 *      ...
 *      8  56 57 58 59 60 61 62 63
 *
 * The two sides of a position must not overlap or leave the board. `replay` reports
 * such a position, and `perft` and the rollouts give FLIPDROP_ERROR_ARGUMENT.
 * `moves`, `flips` and `step` give an unspecified answer, and do no other harm.
 */
#ifndef FLIPDROP_OTHELLO_H
#define FLIPDROP_OTHELLO_H

#include "engine.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { FLIPDROP_BLACK = 0, FLIPDROP_WHITE = 1 };

/* A move is a square or FLIPDROP_PASS. Any other value is off the board. */
enum {
    FLIPDROP_PASS = 64,
    FLIPDROP_UNREADABLE = 127, /* stands where a reader met something that is no move */
    FLIPDROP_BY_WHITE = 128,   /* marks White's moves in a game that `names_sides` */
    FLIPDROP_MAX_MOVES = 128   /* no legal game is this long, even with its passes */
};

typedef struct flipdrop_game {
    uint64_t black, white; /* the start position */
    uint8_t moves[FLIPDROP_MAX_MOVES];
    uint8_t length;      /* of `moves`; passes may be written or left out */
    uint8_t side;        /* to move at the start */
    uint8_t names_sides; /* if not 0, each move says who made it, and must be right */
    uint8_t reserved[5];
} flipdrop_game;

typedef enum flipdrop_status {
    FLIPDROP_FINISHED = 0,
    FLIPDROP_UNFINISHED = 1,
    FLIPDROP_ILLEGAL = 2,
    FLIPDROP_INVALID = 3
} flipdrop_status;

/* Why a game stopped short. Where several fit a move, the lowest is given. */
typedef enum flipdrop_fault {
    FLIPDROP_FAULT_NONE = 0,
    FLIPDROP_FAULT_START = 1,     /* invalid: a bad position, side or length */
    FLIPDROP_FAULT_OFF_BOARD = 2, /* invalid */
    FLIPDROP_FAULT_AFTER_END = 3, /* illegal, like those below */
    FLIPDROP_FAULT_WRONG_SIDE = 4,
    FLIPDROP_FAULT_NEEDLESS_PASS = 5,
    FLIPDROP_FAULT_OCCUPIED = 6,
    FLIPDROP_FAULT_NO_FLIPS = 7
} flipdrop_fault;

/* A game after its last good move, and before any pass that would follow it
 * unwritten. With FLIPDROP_FAULT_START, all but `status` and `fault` are 0. */
typedef struct flipdrop_result {
    uint64_t black, white;
    uint64_t legal; /* the moves of `side`; 0 if it must pass */
    uint8_t status; /* a flipdrop_status */
    uint8_t fault;  /* a flipdrop_fault */
    uint8_t side;   /* to move */
    uint8_t played; /* how many of `moves` were good: the index of a bad one */
    uint8_t passes; /* written or inferred */
    uint8_t plies;  /* discs placed, plus `passes` */
    uint8_t reserved[2];
} flipdrop_result;

/* One ply of a game, as it stood before the move. */
typedef struct flipdrop_ply {
    uint64_t mover, opponent, legal;
    uint32_t game; /* the low bits of the game's number */
    uint8_t ply;   /* from 0 */
    uint8_t side;
    uint8_t move; /* a square or FLIPDROP_PASS */
    int8_t score; /* Black's discs minus White's in the game's result */
} flipdrop_ply;

typedef enum flipdrop_step {
    FLIPDROP_STEP_MOVED = 0,    /* the other side is now the mover */
    FLIPDROP_STEP_PASSED = 1,   /* the other side had to pass, so the mover is the same */
    FLIPDROP_STEP_FINISHED = 2, /* the other side is now the mover, and neither can move */
    FLIPDROP_STEP_ILLEGAL = 3   /* the position is unchanged */
} flipdrop_step;

/* How perft counts passes, and games that finish above the last ply. */
typedef enum flipdrop_convention {
    FLIPDROP_PERFT_BIK = 0,      /* a pass is a ply; a finished game is a leaf */
    FLIPDROP_PERFT_EDAX = 1,     /* a pass is a ply; a finished game is dropped */
    FLIPDROP_PERFT_FREE_PASS = 2 /* a pass costs no ply; a finished game is a leaf */
} flipdrop_convention;

/* Sets `game` to the standard start, with Black to move and no moves. */
FLIPDROP_API flipdrop_error flipdrop_othello_start(int size, flipdrop_game *game);

/* The squares on which each mover may play. */
FLIPDROP_API flipdrop_error flipdrop_othello_moves(flipdrop_engine *engine, int size,
                                                   const uint64_t *mover, const uint64_t *opponent,
                                                   uint64_t *legal, size_t count);

/* The discs that each move flips, without the new one. 0 means that the move is
 * illegal, as one on an occupied square or off the board is. */
FLIPDROP_API flipdrop_error flipdrop_othello_flips(flipdrop_engine *engine, int size,
                                                   const uint64_t *mover, const uint64_t *opponent,
                                                   const uint8_t *squares, uint64_t *flips,
                                                   size_t count);

/* Plays one move in each position, and any pass that it forces. Gives the next
 * position, its legal moves and a flipdrop_step. FLIPDROP_PASS is legal where
 * only the opponent can move. `next_mover` may be `mover` itself, and
 * `next_opponent` may be `opponent`. */
FLIPDROP_API flipdrop_error flipdrop_othello_step(flipdrop_engine *engine, int size,
                                                  const uint64_t *mover, const uint64_t *opponent,
                                                  const uint8_t *squares, uint64_t *next_mover,
                                                  uint64_t *next_opponent, uint64_t *legal,
                                                  uint8_t *outcomes, size_t count);

/* Plays each game up to its first fault, inferring the passes that it leaves out. */
FLIPDROP_API flipdrop_error flipdrop_othello_replay(flipdrop_engine *engine, int size,
                                                    const flipdrop_game *games,
                                                    flipdrop_result *results, size_t count);

/* Plays uniformly random games to the end: numbers `first`, `first` + 1, ... of
 * the sequence that `seed` names, which is the same in every release. Passes
 * are written, and unused `moves` are 0. Either output may be NULL. */
FLIPDROP_API flipdrop_error flipdrop_othello_playout(flipdrop_engine *engine, int size,
                                                     uint64_t seed, uint64_t first,
                                                     flipdrop_game *games, flipdrop_result *results,
                                                     size_t count);

/* Rollouts: plays `each` uniformly random games to the end from each of `count`
 * positions. Game j of position i is output i * `each` + j. It draws the random
 * numbers of playout's game `first` + i * `each` + j, so from the standard start it
 * is that game. A score is the mover's discs minus the opponent's at the end. */
FLIPDROP_API flipdrop_error flipdrop_othello_rollout_scores(flipdrop_engine *engine, int size,
                                                            uint64_t seed, uint64_t first,
                                                            const uint64_t *mover,
                                                            const uint64_t *opponent, size_t each,
                                                            int8_t *scores, size_t count);

/* The same games in full, as playout gives them. `sides` holds each mover's colour;
 * NULL means Black for all. Either output may be NULL. */
FLIPDROP_API flipdrop_error flipdrop_othello_rollout_games(
    flipdrop_engine *engine, int size, uint64_t seed, uint64_t first, const uint64_t *mover,
    const uint64_t *opponent, const uint8_t *sides, size_t each, flipdrop_game *games,
    flipdrop_result *results, size_t count);

/* Lists the plies of `games`, numbered from `first`, given their `results` from
 * replay or playout. `plies` must hold the sum of the results' `plies`. */
FLIPDROP_API flipdrop_error flipdrop_othello_plies(flipdrop_engine *engine, int size,
                                                   uint64_t first, const flipdrop_game *games,
                                                   const flipdrop_result *results,
                                                   flipdrop_ply *plies, size_t count);

/* Counts the leaves `depth` plies below all `count` positions together. */
FLIPDROP_API flipdrop_error flipdrop_othello_perft(flipdrop_engine *engine, int size, int depth,
                                                   flipdrop_convention convention,
                                                   const uint64_t *mover, const uint64_t *opponent,
                                                   uint64_t *leaves, size_t count);

#ifdef __cplusplus
}
#endif
#endif
