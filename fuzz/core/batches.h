/* Cases taken from one batch to another. */
#ifndef FUZZ_CORE_BATCHES_H
#define FUZZ_CORE_BATCHES_H

#include "fuzz/othello/squares.h"
#include "ops/operation.h"

static inline sides position_at(const batch *cases, size_t index)
{
    return (sides){cases->mover[index], cases->opponent[index]};
}

static inline void set_position(batch *cases, size_t index, sides position)
{
    cases->mover[index] = position.mover;
    cases->opponent[index] = position.opponent;
}

/* `count` zeroed cases, with the seed, depth and other settings of `model`. */
batch batch_like(const batch *model, size_t count);
void copy_case(batch *to, size_t to_index, const batch *from, size_t from_index);
bool same_case(const batch *left, size_t left_index, const batch *right, size_t right_index);

/* What a candidate may be given: each case is changed as little as it takes to keep
 * the promises, or left out. */
batch within_promises(const batch *cases);
/* Whether that case is one that stays. */
bool can_keep_promises(const batch *cases, size_t index);

#endif
