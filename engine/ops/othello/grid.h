/* Translates between the library's bitboards and the reference's grids. */
#ifndef OPS_OTHELLO_GRID_H
#define OPS_OTHELLO_GRID_H

#include "ops/othello/othello.h"
#include "reference/othello.h"

ref_position to_grid(int size, uint64_t black, uint64_t white, int side);
/* The position of a case, with the mover as Black. */
ref_position grid_at(const batch *cases, size_t index);
uint64_t discs_of(const ref_position *position, int colour);
uint64_t legal_squares(const ref_position *position);
/* Whether the discs lie on the board, and do not overlap. */
bool fits_grid(int size, uint64_t black, uint64_t white);

uint8_t side_of(int colour);
ref_move to_move(int code, bool names_side);
uint8_t from_move(ref_move move);
flipdrop_result to_result(const ref_game *game, ref_fault fault, int played);
/* Plays `record` into `game`, up to its first fault. */
flipdrop_result follow_record(int size, const flipdrop_game *record, ref_game *game);

#endif
