/* The lengths of the bulk stage's batches. The engine has one form of a kernel for a lone case,
 * and for games another for a short batch and a third for a long one. Each needs its share. */
#include "fuzz/othello/hooks.h"

/* From 1 to `most`. The octave goes up by one with a chance of `climb` in 100, and on from there.
 */
static size_t draw_by_octave(randomness *random, size_t most, uint32_t climb)
{
    uint32_t least = 1;
    while (2 * (size_t)least <= most && draw_below(random, 100) < climb)
        least *= 2;
    size_t length = least + draw_below(random, least);
    return length < most ? length : most;
}

/* A lone position costs as much as hundreds in a long batch, so most cases are still in those. */
size_t draw_count_of_positions(randomness *random, size_t most)
{
    uint32_t form = draw_below(random, 16);
    if (form == 0)
        return most - draw_below(random, (uint32_t)(most + 1) / 2);
    return form < 5 ? draw_by_octave(random, most, 70) : 1;
}

/* Each octave gets a fifth more games than the one below. A third of the long batches are whole
 * groups of 64 to 512 and a short tail, which may take another form. */
size_t draw_count_of_games(randomness *random, size_t most)
{
    enum { CLIMB = 60 };
    size_t length = draw_by_octave(random, most, CLIMB), group = 64U << draw_below(random, 4);
    if (length < 64 || draw_below(random, 3) > 0)
        return length;
    while (group > length)
        group /= 2;
    length = length / group * group - 2 + draw_by_octave(random, group, CLIMB + 10);
    return length < most ? length : most;
}
