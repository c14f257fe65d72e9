#include <immintrin.h>

typedef uint64_t vec __attribute__((vector_size(64)));
enum { VEC_WORDS = 8 };
#define MANY_REGISTERS

#define VEC_WORD(v, i) (v)[i]
#define VEC_MASK(comparison) ((vec)(comparison))

#ifdef LOWER_AVX512
#include "lowered.h"
#else
INLINE bool vec_any(vec v)
{
    return _mm512_test_epi64_mask((__m512i)v, (__m512i)v) != 0;
}

INLINE vec vec_swap_bytes(vec v)
{
    const __m128i order = _mm_set_epi64x(0x08090a0b0c0d0e0f, 0x0001020304050607);
    return (vec)_mm512_shuffle_epi8((__m512i)v, _mm512_broadcast_i32x4(order));
}

INLINE vec vec_widen(const uint8_t *bytes)
{
    int64_t eight;
    memcpy(&eight, bytes, sizeof eight);
    return (vec)_mm512_cvtepu8_epi64(_mm_cvtsi64_si128(eight));
}

INLINE uint64_t bytes_equal(vec a, vec b)
{
    return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
}

#define VEC_HAS_SHIFTS
INLINE vec vec_shift_left(vec words, vec counts)
{
    return (vec)_mm512_sllv_epi64((__m512i)words, (__m512i)counts);
}

#define VEC_HAS_MASKS
INLINE vec vec_if_overlap(vec a, vec b, vec value)
{
    return (vec)_mm512_maskz_mov_epi64(_mm512_test_epi64_mask((__m512i)a, (__m512i)b),
                                       (__m512i)value);
}

#define TERNARY(truth_table, a, b, c) \
    ((vec)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), truth_table))

INLINE vec vec_select(vec mask, vec if_set, vec if_clear)
{
    return TERNARY(0xca, mask, if_set, if_clear);
}

#define VEC_HAS_BYTES
INLINE vec bytes_look_up(const uint8_t table[16], vec indices)
{
    __m512i entries = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)table));
    return (vec)_mm512_shuffle_epi8(entries, (__m512i)indices);
}

INLINE vec bytes_excess(vec a, vec b)
{
    return (vec)_mm512_subs_epu8((__m512i)a, (__m512i)b);
}

INLINE vec bytes_set_bit(vec v, int place, const uint8_t *where)
{
    uint64_t bits;
    memcpy(&bits, where, sizeof bits);
    return (vec)_mm512_mask_add_epi8((__m512i)v, bits, (__m512i)v,
                                     _mm512_set1_epi8((char)(1 << place)));
}

/* Each round swaps blocks of `distance` bytes, with one masked shuffle for each vector. */
INLINE void bytes_transpose(vec v[8])
{
    UNROLL
    for (int round = 0; round < 3; round++) {
        const int distance = 1 << round;
        const __m128i in_order = _mm_set_epi64x(0x0f0e0d0c0b0a0908, 0x0706050403020100);
        const __m512i across = _mm512_broadcast_i32x4(in_order ^ _mm_set1_epi8((char)distance));
        const uint64_t low_blocks = UINT64_MAX / ((1u << distance) + 1);
        UNROLL
        for (int i = 0; i < 8; i++) {
            if (i & distance)
                continue;
            __m512i a = (__m512i)v[i], b = (__m512i)v[i + distance];
            v[i] = (vec)_mm512_mask_shuffle_epi8(a, ~low_blocks, b, across);
            v[i + distance] = (vec)_mm512_mask_shuffle_epi8(b, low_blocks, a, across);
        }
    }
}
#endif
