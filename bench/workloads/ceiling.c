#include "bench/workloads/ceiling.h"

#include "ops/blocks/blocks.h"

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

// clang-format off
DEFINE_XOR_VECTORS(xor_narrow_vectors, 16)
#ifdef __x86_64__
__attribute__((target("avx2"))) DEFINE_XOR_VECTORS(xor_wide_vectors, 32)
#endif

static flipdrop_error read_boards(uint8_t (*sum)(const uint8_t *, size_t), const batch *in,
                                  int32_t *sums)
// clang-format on
{
    for (size_t i = 0; i < in->count; i++)
        sums[i] = sum(BOARDS(in)[i].cells, (size_t)BOARDS(in)[i].rows * BOARDS(in)[i].columns);
    return FLIPDROP_OK;
}

static flipdrop_error read_fast(UNUSED void *context, const batch *in, answer *out)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return read_boards(xor_wide_vectors, in, out->values[0]);
#endif
    return read_boards(xor_narrow_vectors, in, out->values[0]);
}

static flipdrop_error read_plainly(UNUSED void *context, const batch *in, answer *out)
{
    return read_boards(xor_bytes, in, out->values[0]);
}

static const offer offers[] = {{CEILING, "blocks.solve", .call.function = read_fast},
                               {"judge", "blocks.solve", .call.function = read_plainly},
                               {0}};
const implementation ceiling = {CEILING, .offers = offers};
const implementation ceiling_judge = {"judge", .offers = offers};
