/* Bare grids: a row on each line, separated by spaces or as a spreadsheet saves it, perhaps
 * under a line that gives the size or numbers the columns. */
#ifndef FORMATS_BLOCKS_GRID_H
#define FORMATS_BLOCKS_GRID_H

#include "formats/blocks/row.h"

typedef struct grid_reader {
    draft *draft;
    board_row row;
    bool is_open;
    char delimiter, row_delimiter; /* of its first row and the latest; ' ' for spaces */
    int first_numbers;             /* how many its first row spells out */
    bool is_blank;                 /* all its rows are empty cells */
    bool ends_empty;               /* all its rows end with a delimiter */
    bool follows_text;             /* it is the first, and a line above may be its header */
    bool has_index;                /* its first column numbers the rows */
    /* What a line before the grid gave as its size. */
    lone_number size;
    bool size_is_apart; /* by a blank line */
    int rows, columns;
    uint64_t overrun_line; /* where a row would be one too many for the last size */
} grid_reader;

/* Splits the line into `row`, and says whether it belongs to a grid. */
bool grid_claims(grid_reader *self, const text_line *line);
/* Takes the row that grid_claims split, or returns false if a record must be collected first. */
bool grid_read(grid_reader *self, const text_line *line);
/* Ends any grid. A size stays in force only over a blank line. */
void grid_end(grid_reader *self, bool at_blank_line);

#endif
