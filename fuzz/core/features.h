/* Rule-level feedback. Branch-free kernels show a fuzzer the same coverage for every
 * input, so targets also tell it which situations of the game an input holds. */
#ifndef FUZZ_CORE_FEATURES_H
#define FUZZ_CORE_FEATURES_H

#include "fuzz/core/trial.h"

enum { FEATURE_SLOTS = 1 << 14 };

/* Until a fuzzer listens, no features are worked out. */
void listen_to_features(void (*mark)(uint32_t slot));

bool is_fuzzing(void);

/* Rewards the first input to show each value of a feature, which `name` tells from others. */
void note_feature(const char *name, unsigned value);

/* `expected` is the reference's answer, or NULL if the target has none. */
void note_trial(const case_kind *kind, const trial *test, const answer *expected);

/* The number of bits that `number` takes. */
static inline unsigned magnitude(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

#endif
