/* The functions from which suite.c makes the kind of case that all pairs share.
 * fuzz/core/kind.h says what each is for. */
#ifndef FUZZ_PAIRS_HOOKS_H
#define FUZZ_PAIRS_HOOKS_H

#include "fuzz/core/kind.h"
#include "ops/pairs/pairs.h"

/* edges.c */
void exhaust_edges(gatherer *out);

/* shrink.c */
bool shrink_arguments(shrinker *self, size_t index);

/* show.c */
void draw_call(FILE *out, const batch *cases, const verdict *found);
void draw_failing_squares(FILE *out, const operation *op, uint64_t squares);
void write_arguments(FILE *out, const batch *cases, size_t index);
const char *read_arguments(const char *text, size_t size, batch *cases);

#endif
