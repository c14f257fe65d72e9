/* Fewer bits, and smaller numbers. */
#include "fuzz/core/shrink.h"
#include "fuzz/pairs/hooks.h"

static bool try_value(shrinker *self, size_t index, int which, uint64_t value)
{
    batch changed = batch_slice(&self->best, index, 1);
    ARGUMENT(&changed, which)[0] = value;
    separate_boards(&changed, 0, 1);
    return try_case(self, index, changed);
}

static bool try_without(shrinker *self, size_t index, int which, uint64_t bits)
{
    return try_value(self, index, which, ARGUMENT(&self->best, which)[index] & ~bits);
}

/* A fault may hang on a bit's neighbour or on parity, so that no one bit can go. Then two go
 * together, or a single bit stands for them all. */
static bool escape_dead_end(shrinker *self, size_t index, int which)
{
    uint64_t board = ARGUMENT(&self->best, which)[index];
    for (int square = 0; square < 64 && board & (board - 1); square++)
        if (try_value(self, index, which, UINT64_C(1) << square))
            return true;
    for (uint64_t first = board; first; first &= first - 1)
        for (uint64_t second = first & (first - 1); second; second &= second - 1)
            if (try_without(self, index, which, (first & -first) | (second & -second)))
                return true;
    return false;
}

static bool shrink_board(shrinker *self, size_t index, int which)
{
    bool kept = false;
    for (int width = 64; width > 0; width /= 2)
        for (int start = 0; start < 64; start += width)
            kept |= try_without(self, index, which, UINT64_MAX >> (64 - width) << start);
    return kept || escape_dead_end(self, index, which);
}

static bool shrink_number(shrinker *self, size_t index, int which)
{
    uint64_t number = ARGUMENT(&self->best, which)[index];
    for (uint64_t smaller = 0; smaller < number && smaller < 64; smaller++)
        if (try_value(self, index, which, smaller))
            return true;
    for (uint64_t step = number / 2; number > 64 && step > 0; step /= 2)
        if (try_value(self, index, which, number - step))
            return true;
    return false;
}

bool shrink_arguments(shrinker *self, size_t index)
{
    const operation *op = self->best.operation;
    bool kept = false;
    for (int which = 0; which < argument_count(op); which++)
        kept |= (is_board(op, which) ? shrink_board : shrink_number)(self, index, which);
    return kept;
}
