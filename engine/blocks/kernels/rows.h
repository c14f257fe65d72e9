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
} row_reader;

enum { PADDED_BYTES = FLIPDROP_MAX_SIDE + 2 * VEC_BYTES };

INLINE row_reader open_rows(const flipdrop_board *board, uint8_t padded[PADDED_BYTES])
{
    size_t columns = (size_t)board->columns, area = (size_t)board->rows * columns;
    row_reader reader = {board->cells, columns, area - VEC_BYTES, UINT64_MAX >> (64 - columns)};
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

/* Bit n tells whether the cell at `start` + n equals the one `distance` before it,
 * or 0 if `distance` is 0. Bits past the row's end mean nothing. */
INLINE uint64_t compare_row(const row_reader *reader, size_t start, size_t distance)
{
    uint64_t equal = 0;
    size_t column = 0;
    do {
        size_t wanted = start + column;
        size_t window = wanted < reader->last_window ? wanted : reader->last_window;
        vec other = distance ? cells_at(reader->cells + window - distance) : (vec){0};
        equal |= bytes_equal(cells_at(reader->cells + window), other) >> (wanted - window)
                                                                             << column;
        column += VEC_BYTES;
    } while (sizeof(vec) < FLIPDROP_MAX_SIDE && column < reader->columns);
    return equal;
}

INLINE uint64_t filled_cells(const row_reader *reader, size_t start)
{
    return ~compare_row(reader, start, 0) & reader->all_columns;
}

/* `start` is the offset of any row but the first. */
INLINE row_bits read_row(const row_reader *reader, size_t start)
{
    uint64_t filled = filled_cells(reader, start);
    return (row_bits){filled, filled & compare_row(reader, start, 1) & ~UINT64_C(1),
                      filled & compare_row(reader, start, reader->columns)};
}

#endif
