/* Reading block boards: their rows, the forms in which they are written, and last the reader that
 * chooses among those. Each part calls only those above it. */
#ifndef FORMATS_BLOCKS_BOARDS_H
#define FORMATS_BLOCKS_BOARDS_H

#include "formats/stream/source.h"
#include "formats/table/table.h"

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
void row_add_cell(board_row *row, int id);
/* `problem` completes "'word' ". */
void row_spoil(board_row *row, const text_line *line, const char *at, const char *end,
               const char *problem);
/* Adds the row to the board, or spoils the board. */
void row_append(const board_row *row, draft *board);

/* Ends a board that has neither brackets round it nor a size. */
void board_end_unbounded(draft *board);

typedef struct comment_stripper {
    bool in_block, in_line, in_string, overflowed;
    text_store kept; /* the lines that are comments, each on the line where it stood */
    uint64_t kept_lines;
} comment_stripper;

/* Overwrites comments with spaces, and returns whether the line had any. */
bool comments_strip(comment_stripper *self, text_line *line, bool keep);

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

enum { MAX_DEPTH = 32 };

/* What lies between a pair of brackets. */
typedef struct bracket_group {
    char opener;
    flipdrop_place place;
    uint64_t offset;
    bool starts_line, follows_name, follows_row;
    bool has_groups;
    bool is_code;         /* it holds statements, keys or boards, and so is no board itself */
    flipdrop_place stray; /* of the first thing in it that is no row; line 0 if none */
} bracket_group;

typedef enum token_kind { TOKEN_OTHER, TOKEN_NAME, TOKEN_ROW, TOKEN_GAP } token_kind;

typedef struct bracket_reader {
    draft *draft;
    board_row row;
    bracket_group groups[MAX_DEPTH + 1]; /* the first is the whole text */
    int depth;
    int owner; /* while the draft is open, the depth of the group that has its rows */
    char row_opener;
    token_kind last;
    bool is_damaged;    /* a fault in the brackets has been reported */
    uint64_t used_line; /* the last that had part of a board */
    uint64_t spoiled_line, abandoned_line;
    const char *line_start; /* its first token, but for commas */
} bracket_reader;

/* Returns true when it is done with the line, or false if a record must be collected first. */
bool brackets_read(bracket_reader *self, text_line *line);
/* Whether the draft is a run of rows. If it is open, it must be this reader's. */
bool brackets_in_run(const bracket_reader *self);
void brackets_finish(bracket_reader *self);

/* The fast path: reads "[[0,1],[2,3]]" at `at` as a whole record, with at most a space
 * after each comma, and returns its end. With `fills_line`, the line must end there. Anything else
 * gives NULL and changes nothing but the draft's cells. */
const char *read_compact_board(draft *board, const text_line *line, const char *at,
                               bool fills_line);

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
} board_reader;

void boards_open(board_reader *self, table *rows, draft *board);
/* Returns true when it is done with the line, or false if the draft must be collected first. */
bool boards_read(board_reader *self, text_line *line);
/* Returns false if there is more to read: it may start `input` again on the comments. */
bool boards_finish(board_reader *self, source *input);

#endif
