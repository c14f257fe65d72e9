/* Sixteen bytes at a time, in instructions that every processor of a family has. */
#ifndef FORMATS_STREAM_BYTES_H
#define FORMATS_STREAM_BYTES_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read low byte first");

typedef uint8_t bytes16 __attribute__((vector_size(16)));
/* What a comparison gives: all ones or all zeros in each byte. */
typedef int8_t flags16 __attribute__((vector_size(16)));

static inline bytes16 load16(const void *from)
{
    bytes16 bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

/* One bit for each flag. */
static inline uint64_t bits_of(flags16 flags)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)flags);
#else
    /* Multiplying adds eight shifted copies of the word, each of which moves one byte's top bit
     * to its own place in the highest byte. */
    const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    return (halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8;
#endif
}

#endif
