/* What the harness needs to know of block boards to build, describe and shrink them. */
#ifndef FUZZ_BLOCKS_PIECES_H
#define FUZZ_BLOCKS_PIECES_H

#include "ops/blocks/blocks.h"

/* Shapes are numbered with the removable ones first, and the tetrominoes that are
 * no J, L or T last. */
enum { REMOVABLE_SHAPES = 5, VALID_SHAPES = 12, TETROMINOES = 19, NO_SHAPE = -1 };
enum { MAX_CELLS = FLIPDROP_MAX_SIDE * FLIPDROP_MAX_SIDE };

typedef struct outline {
    int rows, columns;
    flipdrop_cell cells[4];
} outline;

const outline *outline_of(int shape);

/* A board that can be changed. Its cells run row by row, as in a flipdrop_board. */
typedef struct canvas {
    int rows, columns;
    uint8_t cells[MAX_CELLS];
} canvas;

void canvas_clear(canvas *self, int rows, int columns);
void canvas_load(canvas *self, const flipdrop_board *board);
void canvas_store(const canvas *self, batch *cases, size_t index);
/* Whether the shape, with its box's top left corner there, lies on empty cells. */
bool canvas_fits(const canvas *self, int shape, int row, int column);
void canvas_paint(canvas *self, int shape, int row, int column, int id);
void canvas_rename(canvas *self, int id, int new_id);

/* All the cells of one id. */
typedef struct piece {
    int id, cells;
    int shape; /* below VALID_SHAPES, or NO_SHAPE */
    int top, left, bottom, right;
} piece;

/* Lists the pieces by rising id, and returns how many there are. */
int list_pieces(const flipdrop_board *board, piece pieces[FLIPDROP_MAX_BLOCKS]);

static inline bool may_be_invalid(const batch *cases)
{
    return cases->operation->input == &any_boards_kind;
}

static inline int cell_at(const flipdrop_board *board, int row, int column)
{
    return board->cells[row * board->columns + column];
}

#endif
