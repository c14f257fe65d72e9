/* A candidate for 8x8 Othello. Try it with: flipdrop check --candidate candidate.c */
#include <flipdrop/candidate.h>

/* Moves every disc one square in one of eight directions, dropping those that leave. */
static uint64_t shift(uint64_t discs, int direction)
{
    static const int steps[4] = {1, 7, 8, 9};
    const uint64_t not_a = 0xfefefefefefefefe, not_h = 0x7f7f7f7f7f7f7f7f, all = UINT64_MAX;
    const uint64_t landing[8] = {not_a, not_h, all, not_a, not_h, not_a, all, not_h};
    int step = steps[direction % 4];
    return (direction < 4 ? discs << step : discs >> step) & landing[direction];
}

/* The unbroken runs of the opponent's discs that start next to `from`: six at the most. */
static uint64_t runs(uint64_t from, uint64_t opponent, int direction)
{
    uint64_t found = 0;
    for (int length = 1; length <= 6; length++)
        found |= shift(from | found, direction) & opponent;
    return found;
}

uint64_t candidate_othello8_moves(uint64_t mover, uint64_t opponent)
{
    uint64_t ends = 0;
    for (int direction = 0; direction < 8; direction++)
        ends |= shift(runs(mover, opponent, direction), direction);
    return ends & ~(mover | opponent);
}

uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square)
{
    uint64_t flips = 0;
    for (int direction = 0; direction < 8; direction++) {
        uint64_t run = runs(UINT64_C(1) << square, opponent, direction);
        if (shift(run, direction) & mover)
            flips |= run;
    }
    return flips;
}
