/* Fewer draws, fewer bits, and smaller numbers. */
#include "fuzz/core/shrink.h"
#include "fuzz/pairs/hooks.h"
#include "program/supervisor.h"

#include <stdlib.h>
#include <string.h>

typedef struct subject {
    shrinker *shrinker;
    size_t index;
} subject;

static drawn_case best_of(subject self)
{
    return DRAWN(&self.shrinker->best)[self.index];
}

static drawn_case copy_of_best(subject self)
{
    drawn_case copy = best_of(self);
    copy.draws = duplicate(copy.draws, copy.count * sizeof(draw));
    return copy;
}

/* Compares the number of draws, then their sizes in all, and then how late those come. */
static bool is_simpler(drawn_case left, drawn_case right)
{
    __extension__ __int128 size = 0, lateness = 0;
    for (uint32_t i = 0; left.count == right.count && i < left.count; i++) {
        const draw *sides[] = {&left.draws[i], &right.draws[i]};
        for (int side = 0, sign = 1; side < 2; side++, sign = -1) {
            uint64_t value = sides[side]->value;
            size += sign * __extension__(__int128)(
                               sides[side]->bound ? value : (uint64_t)__builtin_popcountll(value));
            lateness += sign * (int64_t)(value ? i : 0);
        }
    }
    return left.count != right.count ? left.count < right.count : size ? size < 0 : lateness < 0;
}

/* The draw function decides what the changed values mean. Frees them. */
static bool try_draws(subject self, drawn_case values)
{
    batch changed = batch_like(&self.shrinker->best, 1);
    replayer again = replayer_of(values);
    draw_case(&again.drawer, &changed, 0);
    free(values.draws);
    if (!DRAWN(&changed)->is_rejected && is_simpler(*DRAWN(&changed), best_of(self)))
        return try_case(self.shrinker, self.index, changed);
    batch_free(&changed);
    return false;
}

static bool try_value(subject self, uint32_t place, uint64_t value)
{
    drawn_case values = copy_of_best(self);
    values.draws[place].value = value;
    return try_draws(self, values);
}

static bool clear_spans(subject self)
{
    bool kept = false;
    for (uint32_t span = best_of(self).count; span > 1; span /= 2)
        for (uint32_t start = 0; start < best_of(self).count && is_patient(self.shrinker);
             start += span) {
            drawn_case values = copy_of_best(self);
            for (uint32_t i = start; i < start + span && i < values.count; i++)
                values.draws[i].value = 0;
            kept |= try_draws(self, values);
        }
    return kept;
}

static bool try_without(subject self, uint32_t start, uint32_t span)
{
    drawn_case values = copy_of_best(self);
    values.count -= span;
    memmove(&values.draws[start], &values.draws[start + span],
            (values.count - start) * sizeof(draw));
    return try_draws(self, values);
}

/* An item goes from a list when those after it move up. The list's length can then shrink. A long
 * list is cut only in large pieces, until it is short. */
static bool drop_items(subject self)
{
    enum { LARGEST_ITEM = 4, MOST_PIECES = 128 };
    bool kept = false;
    for (uint32_t span = best_of(self).count / 2; span > best_of(self).count / MOST_PIECES;
         span = span > 2 * LARGEST_ITEM ? span / 2 : span - 1)
        for (uint32_t start = 1; start + span < best_of(self).count;) {
            bool is_dropped = try_without(self, start, span);
            start += is_dropped ? 0 : span > LARGEST_ITEM ? span : 1;
            kept |= is_dropped;
        }
    return kept;
}

/* A fault may hang on a bit's neighbour or on parity, so that no one bit can go. Then two go
 * together, or a single bit stands for them all. */
static bool escape_dead_end(subject self, uint32_t place)
{
    uint64_t board = best_of(self).draws[place].value;
    for (int square = 0; square < 64 && board & (board - 1); square++)
        if (try_value(self, place, UINT64_C(1) << square))
            return true;
    for (uint64_t first = board; first; first &= first - 1)
        for (uint64_t second = first & (first - 1); second; second &= second - 1)
            if (try_value(self, place, board & ~((first & -first) | (second & -second))))
                return true;
    return false;
}

static bool shrink_bits(subject self, uint32_t place)
{
    bool kept = false;
    for (int width = 64; width > 0; width /= 2)
        for (int start = 0; start < 64 && place < best_of(self).count; start += width) {
            uint64_t bits = best_of(self).draws[place].value, mask = UINT64_MAX >> (64 - width)
                                                                                       << start;
            kept |= bits & mask && try_value(self, place, bits & ~mask);
        }
    return kept;
}

static bool shrink_number(subject self, uint32_t place)
{
    uint64_t number = best_of(self).draws[place].value;
    for (uint64_t smaller = 0; smaller < number && smaller < 64; smaller++)
        if (try_value(self, place, smaller))
            return true;
    bool kept = false;
    for (uint64_t step = number / 2; number > 64 && step > 0 && place < best_of(self).count;
         step /= 2)
        if (try_value(self, place, number - step)) {
            number -= step;
            kept = true;
        }
    return kept;
}

bool shrink_draws(shrinker *whole, size_t index)
{
    subject self = {whole, index};
    name_suspect(whole->test->name, "in its draw function", 0);
    bool kept = clear_spans(self);
    for (uint32_t place = 0; place < best_of(self).count && is_patient(whole); place++)
        kept |= (best_of(self).draws[place].bound ? shrink_number : shrink_bits)(self, place);
    kept = kept || (!is_plain(first_line(whole->test->operation)) && drop_items(self));
    for (uint32_t place = 0; !kept && place < best_of(self).count && is_patient(whole); place++)
        kept = !best_of(self).draws[place].bound && escape_dead_end(self, place);
    clear_suspect();
    return kept;
}
