/* The cases that bit tricks most often get wrong: empty and full boards, single bits, and the
 * ends of each range. */
#include "fuzz/pairs/hooks.h"

/* An argument's first two edge values are its extremes. */
enum { EXTREMES = 2, MOST_UNUSUAL = 2 };

static uint64_t edge_count(const operation *op, int which)
{
    if (is_board(op, which))
        return EXTREMES + 2 * 64;
    return bound_of(op, which) < 128 ? bound_of(op, which) : 128;
}

/* Empty, full, then each single bit and its opposite; or 0, n - 1, 1, n - 2 and so on. */
static uint64_t edge_value(const operation *op, int which, uint64_t index)
{
    if (!is_board(op, which))
        return index % 2 ? bound_of(op, which) - 1 - index / 2 : index / 2;
    uint64_t bits = index < EXTREMES ? 0 : UINT64_C(1) << (index - EXTREMES) / 2;
    return index % 2 ? ~bits : bits;
}

/* Of the arguments from `which` on, exactly `unusual` take a value that is not an extreme. */
static void add_edges(gatherer *out, uint64_t values[MAX_COLUMNS], int which, int unusual)
{
    const operation *op = out->cases.operation;
    if (which < argument_count(op)) {
        for (uint64_t i = 0; i < edge_count(op, which) && (i < EXTREMES || unusual > 0); i++) {
            values[which] = edge_value(op, which, i);
            add_edges(out, values, which + 1, unusual - (i >= EXTREMES));
        }
    } else if (unusual == 0) {
        size_t index = next_case(out);
        for (int i = 0; i < which; i++)
            ARGUMENT(&out->cases, i)[index] = values[i];
        separate_boards(&out->cases, index, 1);
    }
}

void exhaust_edges(gatherer *out)
{
    uint64_t values[MAX_COLUMNS] = {0};
    for (int unusual = 0; unusual <= MOST_UNUSUAL; unusual++)
        add_edges(out, values, 0, unusual);
}
