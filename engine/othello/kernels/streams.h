/* The random numbers of the promised games. Each run of 64 games shares a stream, which gives
 * FRACTION_BITS words a ply. Bit n of word i is bit i of the fraction that picks game n's move. */
#ifndef OTHELLO_STREAMS_H
#define OTHELLO_STREAMS_H

#include "core/random.h"
#include "kernel.h"

enum { GAMES_PER_STREAM = 64, FRACTION_BITS = 16 };

INLINE void open_stream(uint64_t state[4], uint64_t seed, uint64_t game)
{
    uint64_t key = sequence_key(seed, SIZE, game / GAMES_PER_STREAM);
    UNROLL
    for (int i = 0; i < 4; i++)
        state[i] = key = scramble(key);
}

#define ROTATE_LEFT(word, bits) ((word) << (bits) | (word) >> (64 - (bits)))

/* xoshiro256++ (Blackman and Vigna), which needs no multiplication. This is a macro so that
 * it can run one stream in words, or several in vectors. */
#define DRAW_WORD(state, word)                                          \
    do {                                                                \
        (word) = ROTATE_LEFT((state)[0] + (state)[3], 23) + (state)[0]; \
        __typeof__(word) shifted = (state)[1] << 17;                    \
        (state)[2] ^= (state)[0];                                       \
        (state)[3] ^= (state)[1];                                       \
        (state)[1] ^= (state)[2];                                       \
        (state)[0] ^= (state)[3];                                       \
        (state)[2] ^= shifted;                                          \
        (state)[3] = ROTATE_LEFT((state)[3], 45);                       \
    } while (0)

#endif
