/* The record that is being read, and the notes that arise on the way. */
#ifndef FORMATS_DRAFT_H
#define FORMATS_DRAFT_H

#include "formats/stream/text.h"

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

#define WHOLE_INPUT ((flipdrop_place){0, 0})
#define TOO_LONG "the record is longer than the limit of 1 MiB"

enum {
    MAX_CELLS = FLIPDROP_MAX_SIDE * FLIPDROP_MAX_SIDE,
    MAX_PENDING_NOTES = 8 /* more than any one step of a reader makes */
};

/* Enough to find each move of a game in the input again. */
typedef struct move_trail {
    /* The first `packed` moves follow one another `stride` columns apart. */
    flipdrop_place first;
    uint8_t packed, stride;
    bool shifted; /* a 6x6 game written on b2 to g7 */
} move_trail;

/* Why a line needs no message, if it is not blank or plainly a comment. */
typedef enum line_use { LINE_RECORD, LINE_TITLE, LINE_HEADER, LINE_COMMENT, LINE_CODE } line_use;

/* Hears what became of lines `first` to `last`, so that tests can tell that none is lost. */
typedef void line_witness(void *context, line_use use, uint64_t first, uint64_t last);
void reader_set_witness(flipdrop_reader *reader, line_witness *witness, void *context);

typedef struct draft {
    int usual_size;  /* of a game that states none; 0 for boards */
    bool past_title; /* a line that is not blank or a comment has been seen */
    uint64_t count;  /* of the records that have ended */
    line_witness *witness;
    void *witness_context;

    bool open;  /* begun and not ended */
    bool ready; /* ended, and not yet in a batch */
    flipdrop_record record;
    flipdrop_note fault; /* if the record is unreadable */
    uint64_t offset;     /* of its start in the text */
    uint64_t last_line;

    int size;
    flipdrop_game game;
    move_trail trail;
    flipdrop_place places[FLIPDROP_MAX_MOVES]; /* of the moves that are not packed */

    int rows, columns;
    uint8_t cells[MAX_CELLS + FLIPDROP_MAX_SIDE]; /* a row may be written before it is checked */
    flipdrop_place comment; /* the first comment line among its rows, if below its start */
    int rows_above_comment;

    flipdrop_note notes[MAX_PENDING_NOTES];
    int note_count;
} draft;

static inline uint64_t offset_at(const text_line *line, const char *at)
{
    return line->offset + (uint64_t)(at - line->start);
}

/* A reader returns as soon as this holds, and is called again once all is collected. */
static inline bool draft_is_due(const draft *self)
{
    return self->ready || self->note_count > 0;
}

void note_write(flipdrop_note *note, flipdrop_severity severity, flipdrop_place place,
                const char *format, ...) PRINTF_LIKE(4);
void draft_note(draft *self, flipdrop_severity severity, flipdrop_place place, const char *format,
                ...) PRINTF_LIKE(4);

static inline void draft_account(const draft *self, line_use use, uint64_t first, uint64_t last)
{
    if (self->witness)
        self->witness(self->witness_context, use, first, last);
}

/* Warns that some text is passed over, unless it may be the title and comes first. `kind`
 * completes "which is not ". */
void draft_skip(draft *self, const text_line *line, const char *at, const char *end,
                bool may_be_title, const char *kind);

/* A number on a line of its own, which the next lines may show to be a count or a size. */
typedef struct lone_number {
    bool is_held, is_title;
    flipdrop_place place;
} lone_number;

/* Skips any that is held, with a warning unless it is the title. `reason` completes "skipped a
 * number that ". */
void draft_drop_number(draft *self, lone_number *number, const char *reason);

/* `size` is 6 or 8 for a game from the standard start, and 0 for a board. */
void draft_begin(draft *self, int size, flipdrop_place place, uint64_t offset);
void draft_end(draft *self);

static inline void draft_begin_at(draft *self, const text_line *line, const char *at)
{
    draft_begin(self, self->usual_size, place_at(line, at), offset_at(line, at));
}

/* Spoils and ends the open record, or else one that begins at `place`. */
void draft_reject(draft *self, flipdrop_place place, const char *format, ...) PRINTF_LIKE(3);

/* Gives up on the input. */
void draft_refuse(draft *self, flipdrop_place place, const char *format, ...) PRINTF_LIKE(3);

/* Makes the record unreadable from here on. Only the first cause is kept. */
void draft_spoil(draft *self, flipdrop_place place, const char *format, ...) PRINTF_LIKE(3);
/* Extends the record to `at`, and spoils it if that passes the limit. */
void draft_reach(draft *self, const text_line *line, const char *at);

void draft_set_start(draft *self, int size, uint64_t black, uint64_t white, int side);
void draft_add_move(draft *self, uint8_t move, flipdrop_place place);
/* Spoils the game at a move written from `at` to `end`. `problem` completes "move 3 (z9) ". */
void draft_add_bad_move(draft *self, const text_line *line, const char *at, const char *end,
                        const char *problem);
void draft_set_score(draft *self, int black, int white);
/* The score as Black's lead. */
void draft_set_lead(draft *self, int lead);

#endif
