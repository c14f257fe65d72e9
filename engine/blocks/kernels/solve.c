/* Solves boards in one pass from the top, a board in each word of a vector.
 *
 * Every removable shape has a full bottom row, so a removable block that obstructs
 * another has the higher bottom. By the time a block's bottom row is reached, all
 * that could clear its gaps has gone, and whatever has not closes its column for good.
 */
#include "blocks/shapes.h"
#include "strips.h"

/* Counts within each byte. No two bottoms are neighbours. */
INLINE vec count_bottoms(vec bottoms)
{
    vec twos = (bottoms | bottoms >> 1) & 0x5555555555555555;
    vec fours = (twos + (twos >> 2)) & 0x3333333333333333;
    return (fours + (fours >> 4)) & 0x0f0f0f0f0f0f0f0f;
}

INLINE int32_t sum_bytes(uint64_t bytes)
{
    uint64_t pairs = (bytes & 0x00ff00ff00ff00ff) + (bytes >> 8 & 0x00ff00ff00ff00ff);
    return (int32_t)(pairs * 0x0001000100010001 >> 48);
}

typedef struct descent {
    vec all_columns;
    vec open;                  /* the columns down which a stone can still fall */
    vec staying, joined_above; /* in the last row */
    vec removed;               /* in each byte, for its columns */
} descent;

INLINE void descend(descent *d, const strips *s, size_t row_start)
{
    vec filled = ~STRIP_BITS(s, is_empty, row_start) & d->all_columns;
    vec joins_left = STRIP_BITS(s, is_as_left, row_start) & filled;
    vec stem = STRIP_BITS(s, is_as_above, row_start) & filled;
    d->open &= ~d->staying | stem;

    /* Over each cell of a removable bottom is the block's stem or an open gap.
     * Each pair and bottom is marked at its right-hand cell. */
    vec tall_stem = stem & d->joined_above;
    vec clear = d->open | stem;
    vec pairs = joins_left & clear & clear << 1;
    vec wide = pairs & pairs << 1 & (stem | stem << 1 | stem << 2);
    vec bottoms = wide | (pairs & (tall_stem | tall_stem << 1));

    d->removed += count_bottoms(bottoms);
    d->staying = filled & ~(bottoms | bottoms >> 1 | wide >> 2);
    d->joined_above = stem;
}

static void solve(const flipdrop_board *boards, int32_t *answers, size_t count)
{
    const size_t columns = (size_t)boards->columns;
    strips s;
    open_strips(&s, boards, count);
    vec in_use = VEC_MASK(vec_word_numbers() < count);
    descent d = {.all_columns = in_use >> (64 - columns),
                 .staying = vec_load(s.first_row, VEC_WORDS)};
    d.open = d.all_columns;

    for (size_t row_start = 0;; read_more(&s)) {
        for (; row_start + columns <= s.cells_read; row_start += columns)
            descend(&d, &s, row_start);
        if (row_start == s.length || !vec_any(d.open))
            break;
    }

    uint64_t removed[VEC_WORDS];
    vec_store(removed, d.removed, VEC_WORDS);
    for (size_t board = 0; board < count; board++)
        answers[board] = sum_bytes(removed[board]);
}

void FOR_BACKEND(solve_boards)(const flipdrop_board *boards, int32_t *answers, size_t count)
{
    for (size_t i = 0, alike; i < count; i += alike) {
        alike = 1;
        if (!has_legal_sides(&boards[i])) {
            answers[i] = FLIPDROP_BAD_SIDE;
            continue;
        }
        while (alike < VEC_WORDS && i + alike < count && boards[i + alike].rows == boards[i].rows &&
               boards[i + alike].columns == boards[i].columns)
            alike++;
        solve(boards + i, answers + i, alike);
    }
}
