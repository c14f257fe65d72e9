/* The block-removal puzzle.
 *
 * A cell holds 0 or the id of its block. A board is valid when the cells of
 * each id are exactly one J, L or T tetromino. Rows and columns count from 0 at
 * the top left.
 */
#ifndef FLIPDROP_BLOCKS_H
#define FLIPDROP_BLOCKS_H

#include "engine.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { FLIPDROP_MAX_SIDE = 64, FLIPDROP_MAX_BLOCKS = 255 };

typedef struct flipdrop_board {
    const uint8_t *cells;  /* rows * columns, row by row */
    int32_t rows, columns; /* each from 1 to FLIPDROP_MAX_SIDE */
} flipdrop_board;

/* The answer and the verdict for a board whose rows or columns are out of range. */
enum { FLIPDROP_BAD_SIDE = -1 };

typedef enum flipdrop_fate {
    FLIPDROP_REMOVED = 0,
    FLIPDROP_COVERS_ITSELF = 1, /* one of its gaps lies under its own cells */
    FLIPDROP_OBSTRUCTED = 2     /* a block that stays lies in or above one of its gaps */
} flipdrop_fate;

typedef struct flipdrop_cell {
    uint8_t row, column;
} flipdrop_cell;

typedef struct flipdrop_block {
    uint8_t id;
    uint8_t fate;           /* a flipdrop_fate */
    flipdrop_cell gaps[2];  /* the rest of its bounding box, the lower gap first */
    flipdrop_cell obstacle; /* if it stays, a cell that keeps stones from a gap; else 0, 0 */
} flipdrop_block;

typedef enum flipdrop_style {
    FLIPDROP_SCATTER = 0, /* shapes and places drawn uniformly */
    FLIPDROP_STACK = 1,   /* blocks dropped until they rest */
    FLIPDROP_CHAIN = 2    /* chains in which each block waits on the one above; all can go */
} flipdrop_style;

/* How many blocks can be removed from each board. For speed, shapes are taken on
 * trust: an invalid board gets an unspecified answer, and does no other harm. */
FLIPDROP_API flipdrop_error flipdrop_blocks_solve(flipdrop_engine *engine,
                                                  const flipdrop_board *boards, int32_t *removed,
                                                  size_t count);

/* Each verdict is 0 for a valid board, else the lowest id that is no J, L or T. */
FLIPDROP_API flipdrop_error flipdrop_blocks_validate(flipdrop_engine *engine,
                                                     const flipdrop_board *boards,
                                                     int32_t *verdicts, size_t count);

/* Lists a board's blocks: first those that go, in an order that works, then those
 * that stay. `blocks` must hold FLIPDROP_MAX_BLOCKS. An invalid board gives
 * FLIPDROP_ERROR_ARGUMENT. */
FLIPDROP_API flipdrop_error flipdrop_blocks_explain(const flipdrop_board *board,
                                                    flipdrop_block *blocks, size_t *block_count);

/* Writes `count` valid boards of `side` * `side` cells, one after another:
 * numbers `first`, `first` + 1, ... of the sequence that the other arguments
 * name, which is the same in every release. Each has `blocks` blocks, or fewer
 * if no more fit. Ids are drawn from 1 to 200, as in the contest, or to 255 when
 * `blocks` is above 200. */
FLIPDROP_API flipdrop_error flipdrop_blocks_generate(flipdrop_engine *engine, flipdrop_style style,
                                                     int side, int blocks, uint64_t seed,
                                                     uint64_t first, uint8_t *cells, size_t count);

#ifdef __cplusplus
}
#endif
#endif
