#include <immintrin.h>

typedef uint64_t vec __attribute__((vector_size(32)));
enum { VEC_WORDS = 4 };

#define VEC_WORD(v, i) (v)[i]
#define VEC_MASK(comparison) ((vec)(comparison))

INLINE bool vec_any(vec v)
{
    return !_mm256_testz_si256((__m256i)v, (__m256i)v);
}

INLINE vec vec_swap_bytes(vec v)
{
    const __m128i order = _mm_set_epi64x(0x08090a0b0c0d0e0f, 0x0001020304050607);
    return (vec)_mm256_shuffle_epi8((__m256i)v, _mm256_set_m128i(order, order));
}

INLINE vec vec_widen(const uint8_t *bytes)
{
    int32_t four;
    memcpy(&four, bytes, sizeof four);
    return (vec)_mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four));
}

INLINE uint64_t bytes_equal(vec a, vec b)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8((__m256i)a, (__m256i)b));
}

#define VEC_HAS_SHIFTS
INLINE vec vec_shift_left(vec words, vec counts)
{
    return (vec)_mm256_sllv_epi64((__m256i)words, (__m256i)counts);
}
