/* Random cases of a pair. Uniform draws would never give a nearly empty or a nearly full board, so
 * each run of cases takes a style of its own. */
#ifndef OPS_PAIRS_RANDOM_DRAWS_H
#define OPS_PAIRS_RANDOM_DRAWS_H

#include "ops/pairs/draws.h"
#include "ops/random.h"

enum { DENSITIES = 12, POOL_WORDS = 32, STYLES = 8 };

typedef struct draw_style {
    uint8_t density;   /* of bits, from sparse to full */
    bool is_near_ends; /* of a wide range */
} draw_style;

typedef struct random_drawer {
    drawer drawer;
    randomness random;
    unsigned cases_left;       /* in this run */
    draw_style styles[STYLES]; /* by the draw's number, round and round */
    /* The cells of an array mostly take one value: all but one in 2^`skew`. 0 for no favourite. */
    unsigned skew;
    uint64_t favourite;
    /* Words are made in bulk, which is several times as fast. */
    uint8_t words_left[DENSITIES];
    uint64_t words[DENSITIES][POOL_WORDS];
} random_drawer;

/* The same randomness gives the same cases to any line that asks for the same draws. */
void start_random_drawer(random_drawer *self, randomness random);
/* The drawer to run for one more case. */
drawer *next_random_case(random_drawer *self);

#endif
