/* The two functions from which all else is derived, in batch form. This is C and C++. */
#ifndef OPS_OTHELLO_DERIVED_KERNELS_H
#define OPS_OTHELLO_DERIVED_KERNELS_H

#include <stddef.h>
#include <stdint.h>

typedef struct othello_kernels {
    void (*moves)(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal, size_t count);
    void (*flips)(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                  uint64_t *flips, size_t count);
} othello_kernels;

#endif
