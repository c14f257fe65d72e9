/* Makes a failing input as small as it can, in the game's own terms where it has them. */
#ifndef FUZZ_CORE_SHRINK_H
#define FUZZ_CORE_SHRINK_H

#include "fuzz/core/target.h"

/* An input that fails in the same way as `data`, spelling out its cases. */
byte_string shrink(const target *test, const uint8_t *data, size_t size, const verdict *failure,
                   double time_limit);

/* What the shrinkers of a kind of input work with. */
struct shrinker {
    const target *test;
    verdict failure;
    double time_limit, deadline;
    batch best;
};

/* Makes `changed` the best batch if it fails too, and otherwise frees it. */
bool try_batch(shrinker *self, batch changed);
/* Likewise for the batch that has case 0 of `changed` at `index`, and at the copies of that
 * case. Frees `changed`. */
bool try_case(shrinker *self, size_t index, batch changed);

#endif
