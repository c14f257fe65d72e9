/* A trial is one call's input, as a fuzzer sees it: a few explicit cases, set at some
 * lane of a batch whose other places hold filler. */
#ifndef FUZZ_CORE_TRIAL_H
#define FUZZ_CORE_TRIAL_H

#include "fuzz/core/bytes.h"
#include "ops/operation.h"

enum { ENCODING_VERSION = 1 };

typedef struct trial {
    batch input;
    /* The explicit cases and then the filler, once each: all that the slow reference
     * has to work on, however long the batch. */
    batch distinct;
    size_t explicit_count, lane;
    size_t *origins; /* where in `distinct` each case of `input` comes from */
} trial;

trial trial_decode(const operation *op, const uint8_t *data, size_t size);
void trial_free(trial *self);

/* Bytes that spell out every case of `input`, and so rely on no generator. */
byte_string trial_encode(const batch *input);

/* A random input, with its batch at the longest that can be encoded if `longest`. */
byte_string trial_draw(const operation *op, byte_source *random, bool longest);

/* Makes case `index` the one that zero bytes decode to: an empty position, a game
 * with no moves, or a board of one empty cell. */
void make_blank(batch *cases, size_t index);

#endif
