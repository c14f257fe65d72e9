#include "ceiling.h"

static uint8_t xor_bytes(const uint8_t *bytes, size_t count)
{
    uint8_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum ^= bytes[i];
    return sum;
}

/* Two sums at a time, since a core can load two vectors a cycle. */
#define DEFINE_XOR_VECTORS(name, width)                                                        \
    static uint8_t name(const uint8_t *bytes, size_t count)                                    \
    {                                                                                          \
        typedef uint64_t vector __attribute__((vector_size(width), aligned(1), may_alias));    \
        vector even = {0}, odd = {0};                                                          \
        for (; count >= 2 * sizeof even; count -= 2 * sizeof even, bytes += 2 * sizeof even) { \
            even ^= ((const vector *)bytes)[0];                                                \
            odd ^= ((const vector *)bytes)[1];                                                 \
        }                                                                                      \
        uint64_t sum = 0;                                                                      \
        for (size_t i = 0; i < sizeof even / sizeof sum; i++)                                  \
            sum ^= even[i] ^ odd[i];                                                           \
        for (int half = 32; half >= 8; half /= 2)                                              \
            sum ^= sum >> half;                                                                \
        return (uint8_t)sum ^ xor_bytes(bytes, count);                                         \
    }

DEFINE_XOR_VECTORS(xor_narrow_vectors, 16)
#ifdef __x86_64__
__attribute__((target("avx2"))) DEFINE_XOR_VECTORS(xor_wide_vectors, 32)
#endif

    static flipdrop_error read_boards(uint8_t (*sum)(const uint8_t *, size_t),
                                      const flipdrop_board *boards, int32_t *sums, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] = sum(boards[i].cells, (size_t)boards[i].rows * boards[i].columns);
    return FLIPDROP_OK;
}

flipdrop_error read_boards_fast(const implementation *self, const flipdrop_board *boards,
                                int32_t *sums, size_t count)
{
    (void)self;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return read_boards(xor_wide_vectors, boards, sums, count);
#endif
    return read_boards(xor_narrow_vectors, boards, sums, count);
}

flipdrop_error read_boards_plainly(const implementation *self, const flipdrop_board *boards,
                                   int32_t *sums, size_t count)
{
    (void)self;
    return read_boards(xor_bytes, boards, sums, count);
}
