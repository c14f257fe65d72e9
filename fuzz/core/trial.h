/* A trial is one call's input, as a fuzzer sees it: a few explicit cases, set at some
 * lane of a batch whose other places hold filler. */
#ifndef FUZZ_CORE_TRIAL_H
#define FUZZ_CORE_TRIAL_H

#include "fuzz/core/target.h"

enum { ENCODING_VERSION = 1 };
enum { HEADER_BYTES = 13 }; /* if they are zeros, a trial is just the cases given */

struct trial {
    batch input;
    /* The explicit cases and then the filler, once each: all that the slow reference
     * has to work on, however long the batch. */
    batch distinct;
    size_t explicit_count, lane;
    size_t *origins; /* where in `distinct` each case of `input` comes from; NULL with no columns */
};

trial trial_decode(const target *test, const uint8_t *data, size_t size);
/* Makes it the trial that a candidate is given: with only the cases that it is promised. */
void trial_keep_promises(const case_kind *kind, trial *whole);
void trial_free(trial *self);

/* Bytes that spell out every case of `input`, and so rely on no generator. */
byte_string trial_encode(const case_kind *kind, const batch *input);

/* For a fuzzer's new input. A long batch costs as much as many short ones and seldom shows more,
 * so this may drop its filler: the longer it is, the likelier. Now and then it draws a new length
 * instead. `chance` is any number. */
void trial_steer_length(const case_kind *kind, uint8_t *data, size_t size, uint32_t chance);

/* A random input, with its batch at the longest that can be encoded if `longest`. */
byte_string trial_draw(const case_kind *kind, byte_source *random, bool longest);

/* Makes case `index` the one that zero bytes decode to, which is the simplest. */
void make_blank(const case_kind *kind, batch *cases, size_t index);
/* Changes a case to be one that a candidate is promised, and says whether it now is. */
bool make_promised(const case_kind *kind, batch *cases, size_t index);

#endif
