/* Reading block boards, as bare grids or in brackets. The `read` functions work as
 * those of games.h do. */
#ifndef FORMATS_BLOCKS_BOARDS_H
#define FORMATS_BLOCKS_BOARDS_H

#include "formats/draft.h"
#include "formats/stream/source.h"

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

typedef struct grid_state {
    bool is_open;
    char delimiter, row_delimiter; /* of its first row and the latest; ' ' for spaces */
    int first_numbers;             /* how many its first row spells out */
    bool is_blank;                 /* all its rows are empty cells */
    bool ends_empty;               /* all its rows end with a delimiter */
    /* What a line before the grid gave as its size. */
    bool has_size, size_is_title, size_is_apart;
    int rows, columns;
    flipdrop_place size_place;
    uint64_t overrun_line; /* where a row would be one too many for the last size */
} grid_state;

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

typedef struct bracket_state {
    bracket_group groups[MAX_DEPTH + 1]; /* the first is the whole text */
    int depth;
    int owner; /* while the draft is open, the depth of the group that has its rows */
    char row_opener;
    token_kind last;
    flipdrop_place name; /* of a word that no bracket has followed yet; line 0 if none */
    bool is_damaged;     /* a fault in the brackets has been reported */
    uint64_t used_line;  /* the last that had part of a board */
    uint64_t spoiled_line, abandoned_line;
    const char *line_start; /* its first token, but for commas */
} bracket_state;

typedef struct comment_state {
    bool in_block, in_line, in_string;
    /* The lines that are comments, kept until a board turns up outside them. */
    char *kept;
    size_t size, capacity;
    uint64_t lines;
    bool overflowed, are_being_read;
} comment_state;

typedef struct board_reader {
    draft *draft;
    bool past_title;
    bool in_brackets; /* the current line has gone to the bracket reader */
    bool is_stripped; /* of its comments */
    bool was_nested;  /* it began inside brackets */
    /* The first comment line in a board that only a blank line ends, and the rows above it. */
    flipdrop_place inner_comment;
    int rows_above_comment;
    board_row row;
    grid_state grid;
    bracket_state brackets;
    comment_state comments;
} board_reader;

bool boards_read(board_reader *self, text_line *line);
/* Returns false if there is more to read: it may start `input` again on the comments. */
bool boards_finish(board_reader *self, source *input);
void boards_free(board_reader *self);
/* Ends a board that neither brackets nor a size bound. */
void boards_end_unbounded(board_reader *self);

/* Overwrites comments with spaces, and returns whether the line had any. */
bool comments_strip(comment_state *self, text_line *line, bool keep);

/* Splits the line into `row`, and says whether it belongs to a grid. */
bool grid_claims(board_reader *self, const text_line *line);
/* Takes the row that grid_claims has split. */
bool grid_read(board_reader *self, const text_line *line);
/* Ends any grid. A size stays in force only over a blank line. */
void grid_end(board_reader *self, bool at_blank_line);

bool brackets_read(board_reader *self, text_line *line);
/* Ends a board whose rows have no brackets round them. */
void brackets_end_run(board_reader *self);
void brackets_finish(board_reader *self);

/* The fast path: reads "[[0,1],[2,3]]" at `at` as a whole record, with at most a space
 * after each comma, and returns its end. Anything else gives NULL and changes nothing
 * but the draft's cells. */
const char *read_compact_board(draft *board, const text_line *line, const char *at);

#endif
