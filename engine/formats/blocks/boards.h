/* Reading block boards: as bare grids, in brackets, or from a table's fields. */
#ifndef FORMATS_BLOCKS_BOARDS_H
#define FORMATS_BLOCKS_BOARDS_H

#include "formats/blocks/forms.h"
#include "formats/stream/source.h"
#include "formats/table/table.h"

/* Reads one text: the file, its comments, or a field. */
typedef struct board_text {
    comment_stripper comments;
    grid_reader grid;
    bracket_reader brackets;
    enum { LINE_IS_NEW, LINE_IS_STRIPPED, LINE_IS_IN_BRACKETS } stage;
    bool was_nested; /* the line began inside brackets */
    bool is_inner;   /* it is not the file, so what is passed over needs no warning */
} board_text;

typedef struct board_reader {
    table *table;
    board_text text;
    char *kept_comments; /* while they are read */
} board_reader;

void boards_open(board_reader *self, table *rows, draft *board);
/* Returns true when it is done with the line, or false if the draft must be collected first. */
bool boards_read(board_reader *self, text_line *line);
/* Returns false if there is more to read: it may start `input` again on the comments. */
bool boards_finish(board_reader *self, source *input);
void boards_free(board_reader *self);

#endif
