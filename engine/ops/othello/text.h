/* Positions and answers as text, for people to read. */
#ifndef OPS_OTHELLO_TEXT_H
#define OPS_OTHELLO_TEXT_H

#include <stdint.h>
#include <stdio.h>

/* Draws X, O and - under the column letters. Squares in `marked` stand in (parentheses), and
 * those in `played` in [brackets]. A square in both `black` and `white` is #. */
void draw_position(FILE *out, int size, uint64_t black, uint64_t white, uint64_t marked,
                   uint64_t played);

/* "d3", "--" for a pass, or the number in brackets for anything else. */
void print_move(FILE *out, uint64_t move);
void print_squares(FILE *out, uint64_t squares);
void print_outcome(FILE *out, uint64_t outcome);
void print_status(FILE *out, uint64_t status);
void print_fault(FILE *out, uint64_t fault);
void print_side(FILE *out, uint64_t side);
void print_score(FILE *out, uint64_t score);

#endif
