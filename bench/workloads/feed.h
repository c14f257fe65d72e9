/* A feed holds some cases of a function of the user's, and knows how to make and run them. It is
 * small enough to stay in the cache, so that fetching a case costs next to nothing. */
#ifndef BENCH_WORKLOADS_FEED_H
#define BENCH_WORKLOADS_FEED_H

#include "bench/digests.h"
#include "ops/candidate/values.h"
#include "ops/implementation.h"

/* Each kind puts this first in a struct of its own, which free() can release. */
typedef struct feed feed;
struct feed {
    flipdrop_type input_type, output_type;
    size_t room; /* the most cases that it should hold */
    /* From now on, `draw` gives the seed's cases from their start. */
    void (*rewind)(feed *self, uint64_t seed);
    /* Puts the next case in a slot, and returns a digest of it that any revision would give. */
    uint64_t (*draw)(feed *self, size_t slot);
    flipdrop_error (*run)(feed *self, size_t count);
    /* Adds `count` outputs to the digests. `first` is the number of the first in its pass. */
    void (*digest)(feed *self, size_t first, size_t count, digests *answers);
    values inputs, outputs; /* the stream that reads the feed makes these */
};

#endif
