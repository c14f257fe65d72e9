/* Makes a failing input as small as it can, in the game's own terms where it has them. */
#ifndef FUZZ_CORE_SHRINK_H
#define FUZZ_CORE_SHRINK_H

#include "fuzz/core/bytes.h"
#include "fuzz/core/target.h"
#include "fuzz/core/verdict.h"

/* An input that fails in the same way as `data`, spelling out its cases. */
byte_string shrink(const target *test, const uint8_t *data, size_t size, const verdict *failure,
                   double time_limit);

/* What the shrinkers of single cases work with. */
typedef struct shrinker {
    const target *test;
    verdict failure;
    double time_limit, deadline;
    batch best;
} shrinker;

/* Keeps the batch that has case 0 of `changed` at `index`, and at the copies of that
 * case, if it fails too. Frees `changed`. */
bool try_case(shrinker *self, size_t index, batch changed);

/* Each makes one round of simplifications, and says if any was kept. */
bool shrink_position(shrinker *self, size_t index);
bool shrink_game(shrinker *self, size_t index);
bool shrink_board(shrinker *self, size_t index);

#endif
