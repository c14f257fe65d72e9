/* Every case of a small domain. Of a large one, the cases that bit tricks most often get wrong:
 * empty and full boards, single bits, and the ends of each range. */
#include "fuzz/core/finding.h"
#include "fuzz/core/isolation.h"
#include "fuzz/pairs/hooks.h"

#include <stdlib.h>

enum { SMALL_DOMAIN = 1 << 24, MOST_EDGE_DRAWS = 1 << 21, CLOCK_PERIOD = 1024 };
/* A draw's first two values are its extremes. Those of the first few draws are combined in every
 * way, and any other value is unusual. */
enum { EXTREMES = 2, FREE_DRAWS = 4, MOST_UNUSUAL = 2, NUMBER_EDGES = 128, NO_LIMIT = 1 << 30 };

/* Counts through the cases, with the last draw as the lowest digit. How many digits there are, and
 * how far each goes, may depend on those before it. */
typedef struct odometer {
    drawer drawer;
    uint32_t digits[FLIPDROP_MAX_DRAWS];
    int most_unusual;
} odometer;

/* Empty, full, then each single bit and its opposite; or 0, n - 1, 1, n - 2 and so on. */
static uint64_t choose(drawer *self, const draw *asked, UNUSED const char *name)
{
    uint64_t digit = ((odometer *)self)->digits[self->made.count];
    if (asked->bound)
        return digit % 2 ? asked->bound - 1 - digit / 2 : digit / 2;
    uint64_t bits = digit < EXTREMES ? 0 : UINT64_C(1) << (digit - EXTREMES) / 2;
    return digit % 2 ? ~bits : bits;
}

static uint64_t digit_limit(const odometer *self, uint64_t bound)
{
    if (bound == 0)
        return EXTREMES + 2 * 64;
    return bound < NUMBER_EDGES || self->most_unusual == NO_LIMIT ? bound : NUMBER_EDGES;
}

static bool is_unusual(uint32_t place, uint32_t digit)
{
    return digit >= (place < FREE_DRAWS ? EXTREMES : 1);
}

/* Moves on from the case that was drawn last, and says whether there is another. */
static bool advance(odometer *self, drawn_case last)
{
    int unusual = 0;
    for (uint32_t place = 0; place < last.count; place++)
        unusual += is_unusual(place, self->digits[place]);
    for (uint32_t place = last.count; place-- > 0; self->digits[place] = 0) {
        unusual -= is_unusual(place, self->digits[place]);
        uint32_t next = ++self->digits[place];
        if (next < digit_limit(self, last.draws[place].bound) &&
            unusual + is_unusual(place, next) <= self->most_unusual)
            return true;
    }
    return false;
}

/* If no case has more choices than a small domain has cases, the domain is small. */
static bool has_few_choices(drawn_case drawn)
{
    double choices = drawn.count < FLIPDROP_MAX_DRAWS ? 1 : 0;
    for (uint32_t i = 0; i < drawn.count; i++)
        choices *= (double)drawn.draws[i].bound;
    return choices >= 1 && choices <= SMALL_DOMAIN;
}

/* Returns how many cases were accepted, or 0 if it did not come to the end. */
static uint64_t count_through(rig *judge, int most_unusual, double deadline)
{
    odometer *self = allocate(1, sizeof *self);
    self->drawer = (drawer){.choose = choose, .skips_names = true};
    self->most_unusual = most_unusual;
    bookmark *reached = &scene_in_hand()->reached;
    uint64_t accepted = 0, draws = 0, clock_period = reached->most_cases ? 1 : CLOCK_PERIOD;
    bool is_at_end = false, goes_on = true;
    blame(&input_maker);
    for (uint64_t tried = 0; goes_on && !is_at_end && !reached->was_cut_short; tried++) {
        drawn_case drawn = add_case(judge, &self->drawer);
        accepted += !drawn.is_rejected;
        draws += drawn.count;
        goes_on = most_unusual == NO_LIMIT ? has_few_choices(drawn) : draws < MOST_EDGE_DRAWS;
        /* A loop that went on drawing would otherwise only be tried at its far end. */
        drawn.count = drawn.count == FLIPDROP_MAX_DRAWS ? FREE_DRAWS : drawn.count;
        is_at_end = !advance(self, drawn);
        reached->was_cut_short = tried % clock_period == 0 && seconds_spent() > deadline;
    }
    finish_round(judge);
    free(self);
    return goes_on && is_at_end ? accepted : 0;
}

void try_small_cases(const target *test, double seconds)
{
    double deadline = seconds_spent() + seconds;
    rig *judge = rig_for_rounds(test, true);
    uint64_t domain = count_through(judge, NO_LIMIT, deadline);
    for (int unusual = 1; domain == 0 && unusual <= MOST_UNUSUAL; unusual++)
        count_through(judge, unusual, deadline);
    rig_free(judge);
    bookmark *reached = &scene_in_hand()->reached;
    reached->is_exhausted = domain > 0;
    if (reached->is_exhausted)
        snprintf(reached->remark, sizeof reached->remark, "exhausted: all %s possible cases",
                 group_digits(domain).text);
}
