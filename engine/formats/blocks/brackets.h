/* Boards in brackets, amid any source code.
 *
 * A row is a pair of brackets with no other inside, and a board is a pair that holds rows. In
 * code, where a pair holds statements, rows make a board only as a run: one after another from
 * the start of a line. */
#ifndef FORMATS_BLOCKS_BRACKETS_H
#define FORMATS_BLOCKS_BRACKETS_H

#include "formats/blocks/row.h"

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
    flipdrop_place name; /* of a word that no bracket has followed yet; line 0 if none */
    bool is_damaged;     /* a fault in the brackets has been reported */
    uint64_t used_line;  /* the last that had part of a board */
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

#endif
