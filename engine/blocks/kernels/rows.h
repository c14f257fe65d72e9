/* Reads a board's rows as bitboards, in which bit n is column n. */
#ifndef BLOCKS_ROWS_H
#define BLOCKS_ROWS_H

#include "blocks/shapes.h"
#include "kernel.h"

typedef struct row_bits {
    uint64_t filled;
    uint64_t joins_left, joins_above; /* filled, and with the same id as that neighbour */
} row_bits;

/* Rows are compared a vector at a time, which overshoots a row's end. Near the
 * board's end the vector is moved back instead. A board too small even for that is
 * first copied to `padded`. */
typedef struct row_reader {
    const uint8_t *cells;
    size_t columns, last_window;
    uint64_t all_columns;
    bool is_narrow; /* a row fits one vector; callers make it a constant, to drop a loop */
} row_reader;

enum { PADDED_BYTES = FLIPDROP_MAX_SIDE + 2 * VEC_BYTES };

INLINE row_reader open_rows(const flipdrop_board *board, bool is_narrow,
                            uint8_t padded[PADDED_BYTES])
{
    size_t columns = (size_t)board->columns, area = (size_t)board->rows * columns;
    row_reader reader = {board->cells, columns, area - VEC_BYTES, UINT64_MAX >> (64 - columns),
                         is_narrow};
    if (area < columns + VEC_BYTES) {
        memset(padded, 0, PADDED_BYTES);
        reader.cells = memcpy(padded, board->cells, area);
        reader.last_window = area;
    }
    return reader;
}

INLINE vec cells_at(const uint8_t *cells)
{
    vec window;
    memcpy(&window, cells, sizeof window);
    return window;
}

INLINE size_t overshoot(const row_reader *reader, size_t cell)
{
    return cell > reader->last_window ? cell - reader->last_window : 0;
}

/* The row's cells from `column` on, as far as one vector reaches. */
INLINE row_bits read_window(const row_reader *reader, size_t start, size_t column,
                            bool is_first_row)
{
    size_t wanted = start + column, moved_back = overshoot(reader, wanted);
    const uint8_t *window = reader->cells + wanted - moved_back;
    vec cells = cells_at(window);
    row_bits bits = {.filled = ~(bytes_equal(cells, (vec){0}) >> moved_back)};
    if (!is_first_row) {
        bits.joins_left = bytes_equal(cells, cells_at(window - 1)) >> moved_back;
        bits.joins_above = bytes_equal(cells, cells_at(window - reader->columns)) >> moved_back;
    }
    return bits;
}

/* Nothing lies before the first row, so only its `filled` can be read. */
INLINE row_bits read_row(const row_reader *reader, size_t start, bool is_first_row)
{
    row_bits row = read_window(reader, start, 0, is_first_row);
    for (size_t column = VEC_BYTES; !reader->is_narrow && column < reader->columns;
         column += VEC_BYTES) {
        row_bits more = read_window(reader, start, column, is_first_row);
        row.filled &= ~(~more.filled << column);
        row.joins_left |= more.joins_left << column;
        row.joins_above |= more.joins_above << column;
    }
    row.filled &= reader->all_columns;
    row.joins_left &= row.filled & ~UINT64_C(1);
    row.joins_above &= row.filled;
    return row;
}

INLINE bool is_narrow(const flipdrop_board *board)
{
    return board->columns <= VEC_BYTES;
}

#endif
