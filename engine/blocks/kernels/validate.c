/* Validates a board without looking at each cell.
 *
 * J, L and T are exactly the shapes with three cells in a line and a fourth beside
 * them. If no id has two such lines, each line accounts for four cells of its own,
 * and the board is valid just when no other cell is filled.
 */
#include "rows.h"

typedef struct census {
    bool has_line[FLIPDROP_MAX_BLOCKS + 1];
    bool has_repeat;
    int unexplained_cells;
} census;

INLINE void note_lines(census *seen, const uint8_t *row_cells, uint64_t line_ends)
{
    for (; line_ends; line_ends &= line_ends - 1) {
        int id = row_cells[__builtin_ctzll(line_ends)];
        seen->has_repeat |= seen->has_line[id];
        seen->has_line[id] = true;
        seen->unexplained_cells -= 4;
    }
}

INLINE uint64_t joins_sideways(row_bits row)
{
    return row.joins_left | row.joins_left >> 1;
}

/* The right-hand or bottom cells of the lines that end in `row`. */
INLINE uint64_t line_ends(row_bits two_above, row_bits above, row_bits row, row_bits below)
{
    uint64_t upright = row.joins_above | below.joins_above;
    uint64_t across =
        row.joins_left & row.joins_left << 1 & (upright | upright << 1 | upright << 2);
    uint64_t beside = joins_sideways(two_above) | joins_sideways(above) | joins_sideways(row);
    return across | (row.joins_above & above.joins_above & beside);
}

INLINE row_bits read_first_row(const row_reader *reader)
{
    row_bits row = read_row(reader, 0, true);
    for (uint64_t rest = row.filled & row.filled << 1; rest; rest &= rest - 1) {
        int column = __builtin_ctzll(rest);
        row.joins_left |= (uint64_t)(reader->cells[column] == reader->cells[column - 1]) << column;
    }
    return row;
}

INLINE bool is_valid(const flipdrop_board *board, bool is_narrow)
{
    uint8_t padded[PADDED_BYTES];
    const row_reader reader = open_rows(board, is_narrow, padded);
    const size_t area = (size_t)board->rows * reader.columns;
    census seen = {0};
    row_bits two_above = {0}, above = {0}, row = read_first_row(&reader);

    for (size_t start = 0; start < area; start += reader.columns) {
        size_t next = start + reader.columns;
        row_bits below = next < area ? read_row(&reader, next, false) : (row_bits){0};
        seen.unexplained_cells += __builtin_popcountll(row.filled);
        note_lines(&seen, reader.cells + start, line_ends(two_above, above, row, below));
        two_above = above, above = row, row = below;
    }
    return !seen.has_repeat && seen.unexplained_cells == 0;
}

void FOR_BACKEND(validate_boards)(const flipdrop_board *boards, int32_t *answers, size_t count)
{
    placement by_id[FLIPDROP_MAX_BLOCKS + 1];
    for (size_t i = 0; i < count; i++)
        if (!has_legal_sides(&boards[i]))
            answers[i] = FLIPDROP_BAD_SIDE;
        else if (is_narrow(&boards[i]) ? is_valid(&boards[i], true) : is_valid(&boards[i], false))
            answers[i] = 0;
        else
            answers[i] = locate_blocks(&boards[i], by_id);
}
