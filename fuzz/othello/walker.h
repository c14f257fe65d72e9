/* A second fast Othello, plain enough to check by eye, which shares no code with the engine.
 * It builds the harness's cases, and judges the engine where the reference would be too slow. */
#ifndef FUZZ_OTHELLO_WALKER_H
#define FUZZ_OTHELLO_WALKER_H

#include "fuzz/othello/squares.h"
#include "ops/othello/derived/kernels.h"

/* Its `flips` takes any move, and gives none for a pass. */
othello_kernels walker_kernels(int size);
/* Has every operation: those two kernels, and drivers over them. */
const implementation *othello_walker(void);

uint64_t legal_moves(int size, sides position);
/* The position after a legal move or a pass, with the other side as its mover. */
sides after_move(int size, sides position, int move);

flipdrop_result result_of(int size, const flipdrop_game *game);
/* In a batch of played games, makes a game's result fit it again. */
void refresh_result(batch *cases, size_t index);

#endif
