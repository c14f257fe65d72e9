/* The twelve shapes, and finding them cell by cell where speed does not matter. */
#ifndef BLOCKS_SHAPES_H
#define BLOCKS_SHAPES_H

#include <flipdrop.h>
#include <stdbool.h>

/* The removable shapes come first. Generated boards depend on the order. */
enum { REMOVABLE_SHAPES = 5, SHAPES = 12 };

typedef struct shape {
    int height, width;
    uint8_t rows[3]; /* bit n is column n */
} shape;

extern const shape block_shapes[SHAPES];

typedef struct placement {
    const shape *shape;
    int top, left;
} placement;

static inline bool has_legal_sides(const flipdrop_board *board)
{
    return board->rows >= 1 && board->rows <= FLIPDROP_MAX_SIDE && board->columns >= 1 &&
           board->columns <= FLIPDROP_MAX_SIDE;
}

static inline bool shape_covers(const shape *s, int row, int column)
{
    return s->rows[row] >> column & 1;
}

/* Finds where each id lies; an absent one has no shape. Returns the lowest id that
 * is no block, or 0. */
int locate_blocks(const flipdrop_board *board, placement by_id[FLIPDROP_MAX_BLOCKS + 1]);

#endif
