/* The encoding of the arguments that hold for a whole batch. */
#ifndef FUZZ_OTHELLO_SETTINGS_H
#define FUZZ_OTHELLO_SETTINGS_H

#include "fuzz/core/bytes.h"
#include "ops/operation.h"

typedef struct settings {
    uint64_t seed, first;
    int depth, effort;
    flipdrop_convention convention;
    size_t table_bytes;
} settings;

settings take_settings(byte_source *in, const operation *op);
void put_settings(byte_string *out, const batch *input);

/* Sets them in both batches, with the depth cut to what the effort pays for. */
void apply_settings(const settings *chosen, batch *input, batch *distinct);

#endif
