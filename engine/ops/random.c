#include "ops/random.h"

#include "core/random.h"
#include "ops/digest.h"

#include <stdlib.h>

typedef uint64_t lanes
    __attribute__((vector_size(RANDOM_LANES * sizeof(uint64_t)), aligned(8), may_alias));

randomness random_start(uint64_t seed, const char *purpose, uint64_t number)
{
    randomness self = {.single =
                           sequence_key(seed, digest_bytes(0, purpose, strlen(purpose)), number)};
    for (int lane = 0; lane < RANDOM_LANES; lane++) {
        self.older[lane] = draw_word(&self);
        self.newer[lane] = draw_word(&self);
    }
    return self;
}

uint64_t draw_word(randomness *self)
{
    return scramble(self->single += SPLITMIX_STEP);
}

uint32_t draw_below(randomness *self, uint32_t bound)
{
    return (uint32_t)((draw_word(self) >> 32) * bound >> 32);
}

/* xorshift128+ (Vigna) in each lane, since it needs no multiplication. `count` fills whole vectors.
 */
static inline __attribute__((always_inline)) void fill(randomness *self, int density,
                                                       uint64_t *words, size_t count)
{
    lanes older = *(lanes *)self->older, newer = *(lanes *)self->newer;
    uint64_t inversion = density > 0 ? UINT64_MAX : 0;
    for (size_t at = 0; at < count; at += RANDOM_LANES) {
        lanes common = ~(lanes){0};
        for (int round = abs(density); round >= 0; round--) {
            lanes mixed = older ^ older << 23;
            older = newer;
            newer = mixed ^ mixed >> 18 ^ older ^ older >> 5;
            common &= older + newer;
        }
        common ^= inversion;
        *(lanes *)(words + at) = common;
    }
    *(lanes *)self->older = older;
    *(lanes *)self->newer = newer;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void fill_with_avx2(randomness *self, int density,
                                                           uint64_t *words, size_t count)
{
    fill(self, density, words, count);
}
#endif

static void fill_fastest(randomness *self, int density, uint64_t *words, size_t count)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        fill_with_avx2(self, density, words, count);
        return;
    }
#endif
    fill(self, density, words, count);
}

void draw_words(randomness *self, int density, uint64_t *words, size_t count)
{
    uint64_t tail[RANDOM_LANES];
    size_t rest = count % RANDOM_LANES;
    fill_fastest(self, density, words, count - rest);
    if (rest > 0) {
        fill_fastest(self, density, tail, RANDOM_LANES);
        memcpy(words + count - rest, tail, rest * sizeof *tail);
    }
}
