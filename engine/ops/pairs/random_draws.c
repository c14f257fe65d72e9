#include "ops/pairs/random_draws.h"

#include <string.h>

enum { RUN = 64 }; /* cases that share a style */
/* A full board makes a FLIPDROP_OTHER_BOARD take all the squares that are left. */
enum { EVEN = 5, FULL = DENSITIES - 1 };
/* The first draws are likely single squares, which should be uniform, and not cells of an array. */
enum { SINGLE_DRAWS = 4 };

/* Later draws are uniform, since a style may starve a loop that draws until a value suits it. */
enum { STYLED_DRAWS = 2048 };

static inline uint64_t next_word(random_drawer *self, int density)
{
    if (self->words_left[density] == 0) {
        if (density == FULL)
            memset(self->words[FULL], 0xff, sizeof self->words[FULL]);
        else
            draw_words(&self->random, density - EVEN, self->words[density], POOL_WORDS);
        self->words_left[density] = POOL_WORDS;
    }
    return self->words[density][--self->words_left[density]];
}

static uint64_t choose(drawer *base, const draw *asked, UNUSED const char *name)
{
    random_drawer *self = (random_drawer *)base;
    bool is_styled = base->made.count < STYLED_DRAWS;
    draw_style style =
        is_styled ? self->styles[base->made.count % STYLES] : (draw_style){EVEN, false};
    uint64_t bound = asked->bound;
    if (bound == 0)
        return next_word(self, style.density);
    uint64_t word = next_word(self, EVEN);
    bool takes_favourite =
        is_styled && base->made.count >= SINGLE_DRAWS && (word & ((1u << self->skew) - 1));
    uint64_t share = takes_favourite ? self->favourite : word;
    uint64_t number = __extension__(uint64_t)((unsigned __int128)share * bound >> 64);
    if (!style.is_near_ends || bound <= 256)
        return number;
    uint64_t near = number >> word / 2 % (64 - (unsigned)__builtin_clzll(bound));
    return word % 2 ? near : bound - 1 - near;
}

static void choose_styles(random_drawer *self)
{
    static const uint8_t densities[] = {0,    1, 2, 3, 3, 4, 4, EVEN, EVEN,
                                        EVEN, 6, 6, 7, 7, 8, 9, 10,   FULL};
    randomness *random = &self->random;
    /* The words of one wide board should be alike at times. */
    bool is_one_board = draw_below(random, 4) == 0;
    for (int i = 0; i < STYLES; i++)
        self->styles[i] = is_one_board && i > 0
                              ? self->styles[0]
                              : (draw_style){densities[draw_below(random, LENGTH(densities))],
                                             draw_below(random, 8) == 0};
    self->skew = draw_below(random, 2) ? 1 + draw_below(random, 7) : 0;
    const uint64_t favourites[] = {0, 0, UINT64_MAX, draw_word(random)};
    self->favourite = favourites[draw_below(random, LENGTH(favourites))];
    self->cases_left = RUN;
}

void start_random_drawer(random_drawer *self, randomness random)
{
    self->drawer = (drawer){.choose = choose, .is_random = true, .skips_names = true};
    self->random = random;
    self->cases_left = 0;
    memset(self->words_left, 0, sizeof self->words_left);
}

drawer *next_random_case(random_drawer *self)
{
    if (self->cases_left == 0)
        choose_styles(self);
    self->cases_left--;
    return &self->drawer;
}
