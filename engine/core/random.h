/* SplitMix64 (Steele, Lea and Flood), from which every promised sequence is keyed. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

#define SPLITMIX_STEP UINT64_C(0x9e3779b97f4a7c15)

/* The word that follows `state`: a one-to-one scramble of it. */
static inline uint64_t scramble(uint64_t state)
{
    uint64_t word = state + SPLITMIX_STEP;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

/* Scrambled at each step, so that neighbouring seeds and numbers give unrelated keys. */
static inline uint64_t sequence_key(uint64_t seed, uint64_t kind, uint64_t number)
{
    return scramble(scramble(scramble(seed) + kind) + number);
}

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    uint64_t word = scramble(*state);
    *state += SPLITMIX_STEP;
    return (uint32_t)((word >> 32) * bound >> 32);
}

#endif
