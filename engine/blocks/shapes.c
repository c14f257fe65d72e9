#include "blocks/shapes.h"

const shape block_shapes[SHAPES] = {
    {2, 3, {1, 7}},    {2, 3, {2, 7}},    {2, 3, {4, 7}},    {3, 2, {1, 1, 3}},
    {3, 2, {2, 2, 3}}, {2, 3, {7, 1}},    {2, 3, {7, 2}},    {2, 3, {7, 4}},
    {3, 2, {3, 1, 1}}, {3, 2, {3, 2, 2}}, {3, 2, {1, 3, 1}}, {3, 2, {2, 3, 2}},
};

/* An id's cells in the three rows from its first, as bits by column. */
typedef struct footprint {
    uint64_t rows[3];
    int top, cells;
} footprint;

static placement match_shape(const footprint *print)
{
    int left = __builtin_ctzll(print->rows[0] | print->rows[1] | print->rows[2]);
    for (const shape *s = block_shapes; print->cells == 4 && s < block_shapes + SHAPES; s++)
        if (print->rows[0] >> left == s->rows[0] && print->rows[1] >> left == s->rows[1] &&
            print->rows[2] >> left == s->rows[2])
            return (placement){s, print->top, left};
    return (placement){0};
}

int locate_blocks(const flipdrop_board *board, placement by_id[FLIPDROP_MAX_BLOCKS + 1])
{
    footprint prints[FLIPDROP_MAX_BLOCKS + 1] = {0};
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++) {
            footprint *print = &prints[board->cells[row * board->columns + column]];
            if (print->cells++ == 0)
                print->top = row;
            if (row - print->top < 3)
                print->rows[row - print->top] |= UINT64_C(1) << column;
        }

    by_id[0] = (placement){0};
    for (int id = 1; id <= FLIPDROP_MAX_BLOCKS; id++) {
        by_id[id] = prints[id].cells > 0 ? match_shape(&prints[id]) : (placement){0};
        if (prints[id].cells > 0 && !by_id[id].shape)
            return id;
    }
    return 0;
}
