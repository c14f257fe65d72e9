/* --input: workloads made from a user's own games or boards. */
#ifndef BENCH_INPUT_H
#define BENCH_INPUT_H

#include "bench/workloads/workload.h"

/* A file holds games, of one size or both, or it holds boards. */
typedef enum pile { GAMES_6, GAMES_8, BLOCK_BOARDS, PILES } pile;

typedef struct own_input {
    batch piles[PILES];
    workload workloads[PILES + 1]; /* ended by one with no name */
    bool had_faults;               /* which were named; their records are left out */
} own_input;

/* `size` is that of games that do not state their own; 0 for the usual one. Fails if the
 * file holds nothing to time. The workloads point into `self`. */
void own_input_read(own_input *self, const char *path, int size);
void own_input_free(own_input *self);

#endif
