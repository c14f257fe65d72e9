/* The targets read.NAME, which give raw bytes to the readers. */
#ifndef FUZZ_READERS_READERS_H
#define FUZZ_READERS_READERS_H

#include "fuzz/core/target.h"

#include <flipdrop.h>

/* Ends with a zeroed target. NAME is a format of `othello replay`, "games" to recognise
 * one, or "boards". */
extern const target reader_targets[];

/* Diverges if a line is passed over with no message and no good reason. */
void expect_no_line_is_lost(const uint8_t *data, size_t size, flipdrop_format format);

/* Each diverges unless the record reads back the same from every form that can hold it. */
void expect_game_round_trips(int size, const flipdrop_game *game);
void expect_board_round_trips(const flipdrop_board *board);

#endif
