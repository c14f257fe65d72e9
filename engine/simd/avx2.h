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

#define VEC_HAS_BYTES
INLINE vec bytes_look_up(const uint8_t table[16], vec indices)
{
    __m256i entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return (vec)_mm256_shuffle_epi8(entries, (__m256i)indices);
}

INLINE vec bytes_excess(vec a, vec b)
{
    return (vec)_mm256_subs_epu8((__m256i)a, (__m256i)b);
}

INLINE vec bytes_set_bit(vec v, int place, const uint8_t *where)
{
    int32_t bits;
    memcpy(&bits, where, sizeof bits);
    const uint64_t ones = 0x0101010101010101;
    const __m256i own_bit = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    __m256i spread =
        _mm256_shuffle_epi8(_mm256_set1_epi32(bits), (__m256i)((vec){0, 1, 2, 3} * ones));
    return v | ((vec)_mm256_cmpeq_epi8(spread & own_bit, own_bit) & ones << place);
}

/* Interleaving three times puts each row of bytes together. The last round sorts the rows. */
INLINE void bytes_transpose(vec v[8])
{
    UNROLL
    for (int round = 0; round < 4; round++) {
        __m256i before[8];
        UNROLL
        for (int i = 0; i < 8; i++)
            before[i] = (__m256i)v[i];
        UNROLL
        for (int i = 0; i < 4; i++) {
            __m256i a = before[i], b = before[i + 4];
            v[2 * i] = (vec)(round < 3 ? _mm256_unpacklo_epi8(a, b) : _mm256_unpacklo_epi64(a, b));
            v[2 * i + 1] =
                (vec)(round < 3 ? _mm256_unpackhi_epi8(a, b) : _mm256_unpackhi_epi64(a, b));
        }
    }
}
