/* Writers, whose output the readers take back. Each returns the end of what it wrote,
 * adds no 0, and may scribble up to the length given here. */
#ifndef FORMATS_WRITE_H
#define FORMATS_WRITE_H

#include <flipdrop.h>
#include <stdbool.h>

enum {
    MAX_POSITION_TEXT = 64 + 2,
    MAX_GAME_TEXT = MAX_POSITION_TEXT + 4 * FLIPDROP_MAX_MOVES + 8,
    MAX_NUMBER_TEXT = 20
};

static inline size_t max_board_text(int rows, int columns)
{
    return (size_t)rows * (4 * (size_t)columns + 2) + 8;
}

char *write_number(char *out, uint64_t number);
/* "f5" */
char *write_square(char *out, int square);
/* "5 6" */
char *write_row_and_column(char *out, int square);

/* The squares by rows. `symbols` is for empty, black and white, such as "-XO".
 * `row_end` follows each row, unless it is 0. */
char *write_squares(char *out, int size, uint64_t black, uint64_t white, const char *symbols,
                    char row_end);
/* "<squares> <side>" */
char *write_position(char *out, int size, uint64_t black, uint64_t white, int side);

/* One line. A game that is a set-up or has no moves begins "<squares> <side>;". With
 * `exact`, passes and any named sides are written; otherwise just the squares are.
 * A move that is no square becomes "z0". */
char *write_transcript(char *out, int size, const flipdrop_game *game, bool exact);

/* A contest log of the squares played. */
char *write_log(char *out, const flipdrop_game *game);

/* One line of JSON. */
char *write_board(char *out, const flipdrop_board *board);

#endif
