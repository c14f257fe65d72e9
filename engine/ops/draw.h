/* Boards drawn as text, for people to read. */
#ifndef OPS_DRAW_H
#define OPS_DRAW_H

#include <flipdrop.h>
#include <stdio.h>

/* Draws X, O and - under the column letters. Squares in `marked` stand in
 * (parentheses), and those in `played` in [brackets]. A square in both `black`
 * and `white` is #. */
void draw_position(FILE *out, int size, uint64_t black, uint64_t white, uint64_t marked,
                   uint64_t played);

/* Draws ids and dots, with rows and columns numbered from 1. */
void draw_board(FILE *out, const flipdrop_board *board);

#endif
