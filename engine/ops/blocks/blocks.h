/* The block puzzle's operations, and the kinds of input that they take. */
#ifndef OPS_BLOCKS_BLOCKS_H
#define OPS_BLOCKS_BLOCKS_H

#include "ops/implementation.h"

#include <flipdrop/blocks.h>

/* The contest's boards, which are all that a candidate is given, are square and within these. */
enum { CONTEST_LEAST_SIDE = 4, CONTEST_MOST_SIDE = 50, CONTEST_MOST_BLOCKS = 200 };

/* NULL past the last. */
const operation *blocks_operation_at(size_t index);

/* Each has one column, of boards. */
extern const input_kind valid_boards_kind, any_boards_kind;
#define BOARDS(cases) ((flipdrop_board *)(cases)->columns[0])

extern const value_type number_type; /* an int32_t */

/* 0 if a side is not above 0. */
size_t board_area(const flipdrop_board *board);
/* Gives board `index` zeroed cells of its own, and returns them to be filled. */
uint8_t *resize_board(batch *cases, size_t index, int rows, int columns);
/* Draws ids and dots, with rows and columns numbered from 1. */
void draw_board(FILE *out, const flipdrop_board *board);

/* Plain calls on any implementation. Each keeps the contract of its namesake in the library. */
flipdrop_error blocks_solve(const implementation *rules, const flipdrop_board *boards,
                            int32_t *removed, size_t count);
flipdrop_error blocks_validate(const implementation *rules, const flipdrop_board *boards,
                               int32_t *verdicts, size_t count);

#endif
