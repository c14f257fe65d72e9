/* Reading Othello games: what the formats share, and each one's entry points.
 *
 * A `read` function goes on from the line's `at`. It returns true when it is done with
 * the line, or false to be called again with it once the draft has been collected. A
 * `claims` function says whether a line is of its format. A `finish` function is
 * called at the end of the input. */
#ifndef FORMATS_OTHELLO_GAMES_H
#define FORMATS_OTHELLO_GAMES_H

#include "formats/draft.h"
#include "formats/stream/source.h"

typedef struct csv_header {
    char delimiter; /* 0 if there is no header */
    int fields;
    uint64_t named; /* the fields whose names suggest moves */
    int column;     /* of the moves, or -1 until a row shows it */
} csv_header;

typedef struct boj_state {
    bool has_count; /* a lone number, which may yet begin a log */
    bool count_is_title;
    int count, moves; /* a count of -1 stands for a log that lacks one */
    flipdrop_place count_place;
    uint64_t count_offset;
} boj_state;

typedef struct pgn_state {
    bool in_comment, in_moves, after_number, has_setup;
    int variations; /* how many are open */
    int tags;
    unsigned single_tags; /* a bit for each that it has had */
    excerpt first_tag;
    flipdrop_place comment_place;
    flipdrop_place junk_place; /* of a word among the moves that is none; line 0 if no such */
    excerpt junk;
} pgn_state;

typedef struct ggf_state {
    bool in_value, has_board, has_komi, has_lead;
    int lead;
    char key[3];     /* in lower case; empty for a key that is too long to matter */
    char value[160]; /* as much as fits, with spaces squeezed, ended by '\n' */
    size_t length;
    flipdrop_place value_place;
} ggf_state;

typedef struct wthor_state {
    bool has_header;
    uint64_t games;           /* in the whole input */
    uint64_t promised, found; /* under the last header */
} wthor_state;

typedef struct game_reader {
    draft *draft;
    flipdrop_format format;
    bool format_is_given;
    int size;        /* as given, or 0 */
    bool past_title; /* a line that is no filler has been seen */
    csv_header csv;
    boj_state boj;
    pgn_state pgn;
    ggf_state ggf;
    wthor_state wthor;
} game_reader;

bool games_read(game_reader *self, text_line *line);
void games_finish(game_reader *self);

/* These pass over what holds no game, with a warning unless it is the title. */
void games_skip_text(game_reader *self, const text_line *line, const char *at, const char *end);
bool games_skip_line(game_reader *self, const text_line *line);

/* Begins a game at `at`, of the size given or else of `usual_size`. */
void games_begin(game_reader *self, const text_line *line, const char *at, int usual_size);

bool boj_claims(game_reader *self, const text_line *line);
bool boj_read(game_reader *self, text_line *line);
void boj_finish(game_reader *self);
/* If the line is a lone number, keeps it as the count of a log that may follow. */
bool boj_take_count(game_reader *self, const text_line *line);

bool transcript_claims(game_reader *self, const text_line *line);
bool transcript_read(game_reader *self, text_line *line);
/* Adds all the moves of a game, and checks the rest of the text up to `end`. */
void transcript_add_moves(draft *game, const text_line *line, const char *at, const char *end);

bool position_claims(game_reader *self, const text_line *line);
/* Reads a position, and in a transcript the moves that follow it. */
bool position_read(game_reader *self, text_line *line);
/* The first word of a board's length that holds discs of both sides, or NULL. */
const char *position_find(const char *at, const char *end);
/* Sets the draft's start from "<squares> <side>" at `at`, and returns the end of that. */
const char *position_scan(draft *game, const char *at, flipdrop_place place);

bool pgn_claims(game_reader *self, const text_line *line);
bool pgn_read(game_reader *self, text_line *line);
void pgn_finish(game_reader *self);

bool ggf_claims(game_reader *self, const text_line *line);
bool ggf_read(game_reader *self, text_line *line);
void ggf_finish(game_reader *self);

/* If the line could head a CSV file, keeps it as the header. */
bool csv_take_header(csv_header *self, const text_line *line);
/* If the line is a row under the header, finds the field that holds its moves. */
bool csv_find_moves(csv_header *self, const text_line *line, const char **start, const char **end);
/* The first field that holds more moves than `count`, or NULL. */
const char *csv_find_longer(const csv_header *self, const text_line *line, int count);

enum { WTHOR_HEADER_BYTES = 16 };

/* Whether a header could begin so. No text does. */
bool wthor_may_start_with(uint8_t byte);
bool wthor_is_header(const uint8_t *bytes);
/* Reads one header or game. */
supply wthor_read(game_reader *self, source *input);

#endif
