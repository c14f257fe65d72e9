#include "ops/random.h"

#include "core/random.h"
#include "ops/digest.h"

#include <stdlib.h>

typedef uint64_t lanes __attribute__((vector_size(RANDOM_LANES * sizeof(uint64_t))));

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

/* xorshift128+ (Vigna) in each lane, since it needs no multiplication. */
void draw_words(randomness *self, int density, uint64_t *words, size_t count)
{
    lanes older, newer;
    memcpy(&older, self->older, sizeof older);
    memcpy(&newer, self->newer, sizeof newer);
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
        if (at + RANDOM_LANES <= count)
            memcpy(words + at, &common, sizeof common);
        else
            for (size_t lane = 0; at + lane < count; lane++)
                words[at + lane] = common[lane];
    }
    memcpy(self->older, &older, sizeof older);
    memcpy(self->newer, &newer, sizeof newer);
}
