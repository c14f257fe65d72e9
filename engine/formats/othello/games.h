/* Reading Othello games: what the formats share, and each one's entry points.
 *
 * A `read` function goes on from the line's `at`. It returns true when it is done with
 * the line, or false to be called again with it once the draft has been collected. A
 * `claims` function says whether a line is of its format. A `finish` function is
 * called at the end of the input. */
#ifndef FORMATS_OTHELLO_GAMES_H
#define FORMATS_OTHELLO_GAMES_H

#include "formats/othello/notation.h"
#include "formats/stream/source.h"
#include "formats/table/table.h"

typedef struct boj_state {
    lone_number header; /* the count, while it may yet begin a log */
    int count, moves;   /* a count of -1 stands for a log that lacks one */
} boj_state;

typedef struct pgn_state {
    bool in_comment, in_moves, after_number, has_setup;
    int variations; /* how many are open */
    int tags;
    unsigned single_tags; /* a bit for each that it has had */
    excerpt first_tag;
    flipdrop_place comment_place;
    flipdrop_place junk_place; /* of a word among the moves that is not one; line 0 if none */
    excerpt junk;
} pgn_state;

typedef struct tree_state {
    bool is_sgf, in_value, has_board, has_side, has_komi, has_lead, is_anti;
    int lead;
    int depth;         /* of SGF's parentheses */
    bool in_variation; /* past the end of the main line */
    int key;           /* of the value; -1 if it does not matter */
    char value[1024];  /* as much as fits, ended by '\n' */
    size_t length;
    flipdrop_place value_place;
} tree_state;

typedef struct wthor_state {
    bool has_header;
    uint64_t games;           /* in the whole input */
    uint64_t promised, found; /* under the last header */
} wthor_state;

typedef struct game_reader {
    draft *draft;
    table *table;
    flipdrop_format format;
    bool format_is_given;
    int size;        /* as given, or 0 */
    int side;        /* as given for positions that state none */
    bool lacks_side; /* the position that is being read */
    /* What a table's position is to the moves beside it, once a row has shown it. */
    enum { ROLE_UNKNOWN, ROLE_START, ROLE_END } position_role;
    boj_state boj;
    pgn_state pgn;
    tree_state tree;
    wthor_state wthor;
} game_reader;

/* Each file calls only those that are listed below it. */

/* games.c. `format` is set already. */
void games_open(game_reader *self, table *rows, draft *game);
bool games_read(game_reader *self, text_line *line);
void games_finish(game_reader *self);

/* rows.c: how tables of a format are read. */
const table_kind *rows_kind(flipdrop_format format);

bool boj_claims(const game_reader *self, const text_line *line);
bool boj_read(game_reader *self, text_line *line);
void boj_finish(game_reader *self);
/* If the line is a lone number, keeps it as the count of a log that may follow. */
bool boj_take_count(game_reader *self, const text_line *line);

bool transcript_claims(const game_reader *self, const text_line *line);
bool transcript_read(game_reader *self, text_line *line);
/* Makes a record of the whole line. */
void transcript_read_game(game_reader *self, text_line *line);
/* The fast path: does the same if the line begins with a run of squares, or else returns false. */
bool transcript_read_packed(game_reader *self, text_line *line);
/* Adds all the moves of a game, and checks the rest of the text up to `end`. */
void transcript_add_moves(draft *game, const text_line *line, const char *at, const char *end);

/* Reads a position, and in a transcript the moves that follow it. The draft stays open until
 * transcript_end_position, since the side to move may be in another field or line. */
void transcript_read_position(game_reader *self, const text_line *line, const char *at);
/* If the line gives the side to move, takes it. */
bool transcript_read_side(game_reader *self, const text_line *line);
void transcript_end_position(game_reader *self);

bool numbers_read(game_reader *self, text_line *line);
/* Adds the squares of the text. `padding` is where the game's padding began, or has line 0. */
void numbers_add(draft *game, const text_line *text, flipdrop_place *padding);

bool pgn_claims(const text_line *line);
bool pgn_read(game_reader *self, text_line *line);
void pgn_finish(game_reader *self);

/* GGF and SGF. */
bool tree_claims(const text_line *line);
bool tree_read(game_reader *self, text_line *line);
void tree_finish(game_reader *self);

enum { WTHOR_HEADER_BYTES = 16 };

/* Whether a header could begin so. No text does. */
bool wthor_may_start_with(uint8_t byte);
bool wthor_is_header(const uint8_t *bytes);
/* Reads one header or game. */
supply wthor_read(game_reader *self, source *input);

#endif
