/* Makes a failing input as small as it can, in the game's own terms where it has them. */
#ifndef FUZZ_CORE_SHRINK_H
#define FUZZ_CORE_SHRINK_H

#include "fuzz/core/finding.h"
#include "fuzz/core/isolation.h"

/* An input that fails in the same way as the finding's, spelling out its cases. Its data is NULL
 * if the finding's own input does not fail alone. */
byte_string shrink(const finding *found, isolation rules, bool keeps_place);

/* What the shrinkers of a kind of input work with. */
struct shrinker {
    const target *test;
    verdict failure;
    isolation rules;
    bool keeps_place;
    double seconds_left;
    batch best;
};

/* Whether the input fails as the first did. If so, and `left` is not NULL, adds to it the input
 * that the target left on its scene. Once time is up, nothing fails. */
bool still_fails(shrinker *self, const uint8_t *data, size_t size, byte_string *left);
/* Whether there is time for more attempts. */
bool is_patient(const shrinker *self);

/* Makes `changed` the best batch if it fails too, and otherwise frees it. */
bool try_batch(shrinker *self, batch changed);
/* Likewise for the batch that has case 0 of `changed` at `index`, and at the copies of that
 * case. Frees `changed`. */
bool try_case(shrinker *self, size_t index, batch changed);

#endif
