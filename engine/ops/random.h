/* Random bits in bulk, at any density. */
#ifndef OPS_RANDOM_H
#define OPS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

enum { RANDOM_LANES = 4 };

typedef struct randomness {
    uint64_t older[RANDOM_LANES], newer[RANDOM_LANES]; /* for words in bulk */
    uint64_t single;                                   /* for one number at a time */
} randomness;

/* The same for the same arguments, on any machine. */
randomness random_start(uint64_t seed, const char *purpose, uint64_t number);

uint64_t draw_word(randomness *self);
/* From 0 to `bound` - 1. */
uint32_t draw_below(randomness *self, uint32_t bound);

/* At density 0, half of the bits are set. Each step down halves the share that is set, and each
 * step up halves the share that is clear: -1 sets a quarter, and 2 seven eighths. */
void draw_words(randomness *self, int density, uint64_t *words, size_t count);

#endif
