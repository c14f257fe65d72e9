/* Plain 64-bit words. */
typedef uint64_t vec;
enum { VEC_WORDS = 1 };

/* Nearly every processor has 128-bit logic, which is all that sliced kernels need. Where one
 * does not, the compiler uses two words. */
#define PLANE_IS_WIDER
typedef uint64_t plane __attribute__((vector_size(16)));
enum { PLANE_WORDS = 2 };

#define VEC_WORD(v, i) (&(v))[i]
#define VEC_MASK(comparison) (-(vec)(comparison))

INLINE bool vec_any(vec v)
{
    return v != 0;
}

INLINE vec vec_swap_bytes(vec v)
{
    return __builtin_bswap64(v);
}

INLINE vec vec_widen(const uint8_t *bytes)
{
    return *bytes;
}

INLINE uint64_t bytes_equal(vec a, vec b)
{
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f, difference = a ^ b;
    /* The sum carries into a byte's top bit unless its low bits are 0. */
    uint64_t top_bits = ~(((difference & low_bits) + low_bits) | difference | low_bits);
    /* The product gathers the eight top bits in the highest byte. */
    return top_bits * 0x0002040810204081 >> 56;
}
