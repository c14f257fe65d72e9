/* The vector type that kernels are written in, for the backend being compiled.
 *
 * A `vec` is VEC_WORDS 64-bit words, and takes C's operators word by word. Each
 * backend's header supplies what operators cannot say:
 *
 *   VEC_WORD(v, i)      word i, as an lvalue
 *   VEC_MASK(a == b)    all ones in each word where the comparison holds
 *   vec_any(v)          whether any bit is set
 *   vec_swap_bytes(v)   each word with its bytes reversed
 *   vec_widen(bytes)    VEC_WORDS bytes, one to a word
 *   bytes_equal(a, b)   bit i is set where a[i] == b[i], for VEC_BYTES bytes
 */
#ifndef SIMD_VEC_H
#define SIMD_VEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kernels pack bytes into words in little-endian order."
#endif

/* Geometry reaches the kernels as constants, which fold only when these hold. */
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLL _Pragma("unroll")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

/* Keeps a stage apart, where the compiler would merge two and run out of registers. */
#define NOINLINE static __attribute__((noinline))

#define QUOTE(text) #text
#define HEADER_OF(backend) QUOTE(backend.h) /* NOLINT(bugprone-macro-parentheses): a file name */
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##_##b

/* Keeps apart the copies of a function that are compiled for each backend. */
#define FOR_BACKEND(name) JOIN(name, BACKEND)

#include HEADER_OF(BACKEND)

enum { VEC_BYTES = 8 * VEC_WORDS };

INLINE vec vec_splat(uint64_t word)
{
    return (vec){0} + word;
}

/* Reads only `count` words, from 1 to VEC_WORDS; the others repeat the first. */
INLINE vec vec_load(const uint64_t *words, size_t count)
{
    vec v = vec_splat(words[0]);
    if (count == VEC_WORDS) {
        memcpy(&v, words, sizeof v);
    } else if (count > 1) {
        UNROLL
        for (size_t i = 1; i < VEC_WORDS; i++)
            if (i < count)
                VEC_WORD(v, i) = words[i];
    }
    return v;
}

INLINE vec vec_word_numbers(void)
{
    return vec_load((const uint64_t[]){0, 1, 2, 3, 4, 5, 6, 7}, VEC_WORDS);
}

INLINE vec vec_load_bytes(const uint8_t *bytes, size_t count)
{
    if (count == VEC_WORDS)
        return vec_widen(bytes);
    vec v = vec_splat(bytes[0]);
    UNROLL
    for (size_t i = 1; i < VEC_WORDS; i++)
        if (i < count)
            VEC_WORD(v, i) = bytes[i];
    return v;
}

INLINE void vec_store(uint64_t *words, vec v, size_t count)
{
    if (count == VEC_WORDS) {
        memcpy(words, &v, sizeof v);
        return;
    }
    UNROLL
    for (size_t i = 0; i < VEC_WORDS; i++)
        if (i < count)
            words[i] = VEC_WORD(v, i);
}

INLINE void vec_store_bytes(uint8_t *bytes, vec v, size_t count)
{
    UNROLL
    for (size_t i = 0; i < VEC_WORDS; i++)
        if (i < count)
            bytes[i] = (uint8_t)VEC_WORD(v, i);
}

/* A backend that has instructions for the rest brings its own. */

#ifndef VEC_HAS_SHIFTS
/* Unlike C's shift, gives 0 for a count of 64 or more. */
INLINE vec vec_shift_left(vec words, vec counts)
{
    return (words & VEC_MASK(counts >> 6 == 0)) << (counts & 63);
}
#endif

#ifndef VEC_HAS_MASKS
/* `value` in each word where `a` and `b` share a bit, and 0 in the others. */
INLINE vec vec_if_overlap(vec a, vec b, vec value)
{
    return value & ~VEC_MASK((a & b) == 0);
}
#endif

#ifndef TERNARY
INLINE vec vec_select(vec mask, vec if_set, vec if_clear)
{
    return if_clear ^ (mask & (if_set ^ if_clear));
}
#endif

#endif
