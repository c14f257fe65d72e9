/* Solves a board in one pass from the top.
 *
 * Every removable shape has a full bottom row, so a removable block that obstructs
 * another has the higher bottom. By the time a block's bottom row is reached, all
 * that could clear its gaps has gone, and whatever has not closes its column for good.
 */
#include "rows.h"

INLINE int32_t solve(const flipdrop_board *board, bool is_narrow)
{
    uint8_t padded[PADDED_BYTES];
    const row_reader reader = open_rows(board, is_narrow, padded);
    const size_t area = (size_t)board->rows * reader.columns;
    uint64_t open = reader.all_columns, joined_above = 0,
             staying = read_row(&reader, 0, true).filled;
    int32_t removed = 0;

    for (size_t start = reader.columns; start < area && open; start += reader.columns) {
        row_bits row = read_row(&reader, start, false);
        open &= ~staying | row.joins_above;

        /* Over each cell of a removable bottom is the block's stem or an open gap.
         * Each pair and bottom is marked at its right-hand cell. */
        uint64_t stem = row.joins_above, tall_stem = stem & joined_above;
        uint64_t clear = open | stem;
        uint64_t pairs = row.joins_left & clear & clear << 1;
        uint64_t wide = pairs & pairs << 1 & (stem | stem << 1 | stem << 2);
        uint64_t bottoms = wide | (pairs & (tall_stem | tall_stem << 1));

        removed += __builtin_popcountll(bottoms);
        staying = row.filled & ~(bottoms | bottoms >> 1 | wide >> 2);
        joined_above = row.joins_above;
    }
    return removed;
}

void FOR_BACKEND(solve_boards)(const flipdrop_board *boards, int32_t *answers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!has_legal_sides(&boards[i]))
            answers[i] = FLIPDROP_BAD_SIDE;
        else
            answers[i] = is_narrow(&boards[i]) ? solve(&boards[i], true) : solve(&boards[i], false);
}
