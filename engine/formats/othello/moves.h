/* Moves written as text, as transcripts, PGN and GGF share them. */
#ifndef FORMATS_OTHELLO_MOVES_H
#define FORMATS_OTHELLO_MOVES_H

#include "formats/draft.h"

/* Reads a square or a pass, and returns its end, or NULL. A letter and a number that
 * name no square, such as c9, give FLIPDROP_UNREADABLE. */
const char *scan_move(const char *at, uint8_t *move);

/* The end of the word at `at`, which is at least one byte long. */
const char *word_end(const char *at);

/* How many moves make up the word, or 0 unless all of it is moves. */
int count_moves(const char *at, const char *end);

/* How often, up to 3, a letter from a to h stands before a digit, but in a number such as 0x1c4.
 * Characters that look like those count too, so that a line of them is refused and not passed over.
 */
int count_squares(const char *at, const char *end);

/* Whether the text begins with a move that opens a game on either board, and not with an id. */
bool begins_game(const char *at);

/* A title may name one square, and any number of words like "game1". */
bool may_be_a_title(const char *at, const char *end);

/* Adds the moves with which a word begins, and spoils the game at anything else in it. */
void add_word(draft *game, const text_line *line, const char *at, const char *end);

/* Adds the squares that stand close together from `at` on, as the first moves of the
 * game, and returns their end. This is the fast path for clean transcripts. */
const char *add_packed_squares(draft *game, const text_line *line, const char *at);

/* Moves a 6x6 game from the standard start to a1-f6, if it is written on b2-g7. */
void settle_coordinates(draft *game);

#endif
