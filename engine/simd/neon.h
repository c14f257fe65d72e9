#include <arm_neon.h>

typedef uint64_t vec __attribute__((vector_size(16)));
enum { VEC_WORDS = 2 };

#define VEC_WORD(v, i) (v)[i]
#define VEC_MASK(comparison) ((vec)(comparison))

INLINE bool vec_any(vec v)
{
    return vmaxvq_u32((uint32x4_t)v) != 0;
}

INLINE vec vec_swap_bytes(vec v)
{
    return (vec)vrev64q_u8((uint8x16_t)v);
}

INLINE vec vec_widen(const uint8_t *bytes)
{
    return (vec){bytes[0], bytes[1]};
}

INLINE uint64_t bytes_equal(vec a, vec b)
{
    /* NEON cannot gather top bits, so each byte keeps a bit of its own and they are summed. */
    const uint8x16_t own_bit = (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    uint8x16_t bits = vandq_u8(vceqq_u8((uint8x16_t)a, (uint8x16_t)b), own_bit);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
