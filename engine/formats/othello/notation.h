/* Moves and positions written as text, as all the formats share them. */
#ifndef FORMATS_OTHELLO_NOTATION_H
#define FORMATS_OTHELLO_NOTATION_H

#include "formats/draft.h"
#include "formats/squares.h"

#define NO_MOVES "the record has no moves"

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

#define BETWEEN_NUMBERS " \t,;\"'[]()"

/* How many numbers the rest of the line has, or 0 if more than `gaps` and a comment are there. */
ALWAYS_INLINE int count_numbers(const char *at, const char *gaps)
{
    int count = 0, value;
    for (const char *end; *(at = skip_any(at, gaps)) != '\n' && !(count && is_comment(at));
         at = end, count++)
        if (!is_whole_number(at, end = skip_until(at, gaps), &value))
            return 0;
    return count;
}

/* A title may name one square, and any number of words like "game1". */
bool may_be_a_title(const char *at, const char *end);

/* Adds the moves with which a word begins, and spoils the game at anything else in it. */
void add_word(draft *game, const text_line *line, const char *at, const char *end);

/* Adds the squares that stand close together from `at` on, as the first moves of the
 * game, and returns their end. This is the fast path for clean transcripts. */
const char *add_packed_squares(draft *game, const text_line *line, const char *at);

/* Moves a 6x6 game from the standard start to a1-f6, if it is written on b2-g7. */
void settle_coordinates(draft *game);

/* Ends a game that must have moves. They may be `named` as f5 is, or else are numbers. */
void end_moves(draft *game, bool named);

static inline bool is_board(int squares)
{
    return squares == 36 || squares == 64;
}

/* Where a position begins on the line, past any id, or NULL. It may be damaged. */
const char *position_find(const char *at);
/* How many squares the text begins with, in any spacing. */
int position_count(const char *at);
/* As is_plain_filler, but for a position whose first square is the black disc '#'. */
bool is_filler(const text_line *line);
/* Sets the draft's start from "<squares> <side>", and returns the end of that. */
const char *position_scan(draft *game, const char *at, flipdrop_place place, bool *has_side);
/* Reads "X", "white" or "side: Black to move", and returns its end, or NULL. */
const char *position_scan_side(const char *at, int *side);

/* The end of a message, if the text is in a notation that is not read unasked; or else "". */
const char *notation_advice(const draft *game, const char *at);
/* These pass over what holds no game, with a message unless it is the title. */
void skip_text(draft *game, const text_line *line, const char *at, const char *end);
bool skip_line(draft *game, const text_line *line);

#endif
