/* A `vec` taken as VEC_BYTES independent bytes. A backend that has instructions for the second
 * half of this file brings its own versions, and defines VEC_HAS_BYTES. */
#ifndef SIMD_BYTES_H
#define SIMD_BYTES_H

#include "vec.h"

typedef uint8_t as_bytes __attribute__((vector_size(VEC_BYTES)));

#define LOW_BIT_OF_BYTES UINT64_C(0x0101010101010101)

INLINE vec bytes_splat(uint8_t byte)
{
    return vec_splat(byte * LOW_BIT_OF_BYTES);
}

INLINE vec bytes_load(const uint8_t *bytes)
{
    vec v;
    memcpy(&v, bytes, sizeof v);
    return v;
}

INLINE vec bytes_add(vec a, vec b)
{
    return (vec)((as_bytes)a + (as_bytes)b);
}

INLINE vec bytes_subtract(vec a, vec b)
{
    return (vec)((as_bytes)a - (as_bytes)b);
}

/* All ones in each byte that is 0. */
INLINE vec bytes_are_zero(vec v)
{
    return (vec)((as_bytes)v == 0);
}

#ifdef VEC_HAS_BYTES
enum { LOOKS_UP_QUICKLY = true };
#else
enum { LOOKS_UP_QUICKLY = VEC_WORDS > 1 }; /* a lowered backend must take the real one's paths */

/* The entry that each byte's low four bits name, or 0 if its top bit is set. */
static inline vec bytes_look_up(const uint8_t table[16], vec indices)
{
    as_bytes found = (as_bytes)indices;
    for (int i = 0; i < VEC_BYTES; i++)
        found[i] = found[i] < 128 ? table[found[i] % 16] : 0;
    return (vec)found;
}

/* a - b, or 0 where that would be negative. */
INLINE vec bytes_excess(vec a, vec b)
{
    return bytes_subtract(a, b) & (vec)((as_bytes)a > (as_bytes)b);
}

/* Sets bit `place`, which must be clear, of each byte i for which bit i of `where` is set. */
INLINE vec bytes_set_bit(vec v, int place, const uint8_t *where)
{
    vec own_bit = vec_widen(where) * LOW_BIT_OF_BYTES & 0x8040201008040201;
    return v | ((own_bit + bytes_splat(0x7f)) & bytes_splat(0x80)) >> (7 - place);
}

/* In each word, byte i of vector j changes places with byte j of vector i. */
INLINE void bytes_transpose(vec v[8])
{
    UNROLL
    for (int round = 0; round < 3; round++) {
        const int distance = 1 << round, width = 8 * distance;
        UNROLL
        for (int i = 0; i < 8; i++) {
            if (i & distance)
                continue;
            uint64_t low_halves = UINT64_MAX / ((UINT64_C(1) << width) + 1);
            vec difference = (v[i] >> width ^ v[i + distance]) & low_halves;
            v[i] ^= difference << width;
            v[i + distance] ^= difference;
        }
    }
}
#endif

#endif
