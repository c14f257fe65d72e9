/* What each backend supplies for each board size. Kernels run on one thread, and
 * keep the contracts of their namesakes in the public header. */
#ifndef OTHELLO_KERNELS_H
#define OTHELLO_KERNELS_H

#include "core/engine.h"
#include "core/workers.h"
#include "othello/nodes.h"

typedef void moves_kernel(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal,
                          size_t count);
typedef void flips_kernel(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                          uint64_t *flips, size_t count);
typedef void step_kernel(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                         uint64_t *next_mover, uint64_t *next_opponent, uint64_t *legal,
                         uint8_t *outcomes, size_t count);
typedef void replay_kernel(const flipdrop_game *games, flipdrop_result *results, size_t count);
typedef void plies_kernel(uint64_t first, const flipdrop_game *games,
                          const flipdrop_result *results, flipdrop_ply *plies, size_t count);

/* The arguments of a call for random games. Any output may be NULL, and so may `sides`. */
typedef struct random_games {
    uint64_t seed, first;
    const uint64_t *mover, *opponent;
    const uint8_t *sides;
    size_t each; /* games from one position */
    flipdrop_game *games;
    flipdrop_result *results;
    int8_t *scores;
} random_games;

/* Plays those of the games whose index in the outputs is in `wanted`. */
typedef void playout_kernel(const random_games *call, range wanted);

/* Takes parents off the front of the list until it has a brood of their children.
 * Games that prove to be finished go to `total`. */
typedef nodes expand_kernel(nodes *parents, brood *room, flipdrop_convention convention,
                            leaf_total *total);
/* Turns each position to the least of its eight symmetric forms. */
typedef void normalize_kernel(nodes positions);
/* Counts the leaves below whichever ranges of `roots` it can take from `shared`. */
typedef leaf_total count_kernel(work *shared, nodes roots, int depth,
                                flipdrop_convention convention);

typedef struct othello_kernels {
    moves_kernel *moves;
    flips_kernel *flips;
    step_kernel *step;
    replay_kernel *replay;
    playout_kernel *playout;
    plies_kernel *plies;
    expand_kernel *expand;
    normalize_kernel *normalize;
    count_kernel *count_leaves;
} othello_kernels;

/* Fewer games than this are played sooner one by one than in the words of a vector. */
enum { FEWEST_TOGETHER = 3 };

/* NULL unless `size` is 6 or 8. */
static inline const othello_kernels *kernels_for(const backend *chosen, int size)
{
    return size == 8 ? chosen->othello8 : size == 6 ? chosen->othello6 : NULL;
}

#endif
