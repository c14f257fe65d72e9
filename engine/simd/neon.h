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

#define VEC_HAS_BYTES
INLINE vec bytes_look_up(const uint8_t table[16], vec indices)
{
    return (vec)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)indices & 0x8f);
}

INLINE vec bytes_excess(vec a, vec b)
{
    return (vec)vqsubq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE vec bytes_set_bit(vec v, int place, const uint8_t *where)
{
    const uint8x16_t own_bit = (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    uint8x16_t spread = vcombine_u8(vdup_n_u8(where[0]), vdup_n_u8(where[1]));
    return v | (vec)(vtstq_u8(spread, own_bit) & (uint8_t)(1 << place));
}

#define SWAP_BLOCKS(transpose, type, distance)                                        \
    UNROLL                                                                            \
    for (int i = 0; i < 8; i++)                                                       \
        if (!(i & (distance))) {                                                      \
            type##x2_t pair = transpose((type##_t)v[i], (type##_t)v[i + (distance)]); \
            v[i] = (vec)pair.val[0], v[i + (distance)] = (vec)pair.val[1];            \
        }

INLINE void bytes_transpose(vec v[8])
{
    SWAP_BLOCKS(vtrnq_u8, uint8x16, 1)
    SWAP_BLOCKS(vtrnq_u16, uint16x8, 2)
    SWAP_BLOCKS(vtrnq_u32, uint32x4, 4)
}
