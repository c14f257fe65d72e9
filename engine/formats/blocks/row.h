/* The rows of a board, in whatever form it has. */
#ifndef FORMATS_BLOCKS_ROW_H
#define FORMATS_BLOCKS_ROW_H

#include "formats/draft.h"

/* The words of what may turn out to be a row. */
typedef struct board_row {
    flipdrop_place place;
    uint8_t cells[FLIPDROP_MAX_SIDE];
    int length; /* stops growing at NUMBER_CEILING, as the next two do */
    int numbers, others;
    /* The first word that is no cell. */
    const char *problem;
    flipdrop_place problem_place;
    excerpt problem_word;
} board_row;

void row_begin(board_row *row, flipdrop_place place);
/* Returns whether the word is a number. */
bool row_add_word(board_row *row, const text_line *line, const char *at, const char *end);
void row_add_zero(board_row *row);
/* `problem` completes "'word' ". */
void row_spoil(board_row *row, const text_line *line, const char *at, const char *end,
               const char *problem);
/* Adds the row to the board, or spoils the board. */
void row_append(const board_row *row, draft *board);

/* Ends a board that has neither brackets round it nor a size. */
void board_end_unbounded(draft *board);

#endif
