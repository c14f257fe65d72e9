/* The operations that a candidate declares with FLIPDROP_PAIR. */
#ifndef OPS_PAIRS_PAIRS_H
#define OPS_PAIRS_PAIRS_H

#include "ops/implementation.h"
#include "ops/random.h"

#include <flipdrop/pair.h>

/* Each of these loads the candidate, and fails if its lines are at odds. NULL past the last. */
const operation *pair_operation_at(size_t index);
/* The fast functions; NULL with no candidate. */
const offer *pair_offers(void);

/* Four columns of numbers, of which a pair uses as many as it has arguments. */
extern const input_kind arguments_kind;
#define ARGUMENT(cases, which) ((uint64_t *)(cases)->columns[which])

/* The first of the lines that declare the operation. */
static inline const flipdrop_pair_line *line_of(const operation *op)
{
    return op->reference.context;
}

static inline int argument_count(const operation *op)
{
    int count = 0;
    while (count < MAX_COLUMNS && line_of(op)->kinds[count])
        count++;
    return count;
}

static inline bool is_board(const operation *op, int which)
{
    return line_of(op)->kinds[which] == FLIPDROP_BOARD ||
           line_of(op)->kinds[which] == FLIPDROP_OTHER_BOARD;
}

static inline bool is_square(const operation *op, int which)
{
    return line_of(op)->kinds[which] == FLIPDROP_SQUARE ||
           line_of(op)->kinds[which] == FLIPDROP_EMPTY_SQUARE;
}

/* How many values an argument that is not a board can take. */
static inline uint64_t bound_of(const operation *op, int which)
{
    return is_square(op, which) ? 64 : (line_of(op)->kinds[which] & FLIPDROP_LARGEST_) + 1;
}

/* Clears the bits that the kinds forbid in `count` cases from `start` on. */
void separate_boards(batch *cases, size_t start, size_t count);
/* Fills a batch with cases of every density. */
void draw_arguments(randomness *random, batch *cases);

#endif
