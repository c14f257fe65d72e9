/* The targets read.NAME, which give raw bytes to the readers. */
#ifndef FUZZ_READERS_READERS_H
#define FUZZ_READERS_READERS_H

#include "fuzz/core/target.h"

/* Ends with a zeroed target. NAME is a format of `othello replay`, "games" to recognise
 * one, or "boards". */
extern const target reader_targets[];

/* Each diverges unless the record reads back the same from every form that can hold it. */
void expect_game_round_trips(int size, const flipdrop_game *game);
void expect_board_round_trips(const flipdrop_board *board);

#endif
