/* The record that is being read, and the notes that arise on the way. */
#ifndef FORMATS_DRAFT_H
#define FORMATS_DRAFT_H

#include "formats/stream/text.h"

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

typedef struct draft {
    int usual_size;          /* of a game that states none; 0 for boards */
    bool past_title;         /* a line that is not blank or a comment has been seen */
    uint64_t count;          /* of the records that have ended */
    bool in_keywords;        /* messages advise keyword arguments, and not flags */
    flipdrop_engine *engine; /* made when it is first needed */

    bool open;  /* begun and not ended */
    bool ready; /* ended, and not yet in a batch */
    flipdrop_record record;
    flipdrop_note fault; /* if the record is unreadable */
    uint64_t offset;     /* of its start in the text */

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

/* An option as the user would give it, after some text. */
#define ADVICE(self, text, name, value) \
    ((self)->in_keywords ? text name "=\"" value "\"" : text "--" name " " value)
void reader_advise_keywords(flipdrop_reader *reader);

/* Does nothing if `note` is NULL. */
void note_write(flipdrop_note *note, flipdrop_severity severity, flipdrop_place place,
                const char *format, ...) __attribute__((format(printf, 4, 5)));
#define draft_note(self, ...) note_write(&(self)->notes[(self)->note_count++], __VA_ARGS__)

/* Passes over some text. If it may be a title, that needs a warning unless it comes first; if
 * not, it may be a lost record, and so is a finding. `kind` completes "which is not ". */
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
/* Whether the moves so far can be played. It settles what a line means, not its status. */
bool draft_is_legal(draft *self);

static inline void draft_begin_at(draft *self, const text_line *line, const char *at)
{
    draft_begin(self, self->usual_size, place_at(line, at), offset_at(line, at));
}

/* Gives up on the input. No record follows, not even one that has just ended. */
#define draft_refuse(self, ...) draft_note(self, FLIPDROP_FAILURE, __VA_ARGS__)

/* Makes the open record, or else one that begins at `place`, unreadable from here on. Only the
 * first cause is kept. To reject it also ends it. */
#define draft_spoil(self, place, ...) \
    note_write(draft_first_fault(self, place), FLIPDROP_FINDING, place, __VA_ARGS__)
#define draft_reject(self, place, ...) (draft_spoil(self, place, __VA_ARGS__), draft_end(self))
flipdrop_note *draft_first_fault(draft *self, flipdrop_place place);
/* Spoils the record if it passes the limit by reaching `at`. */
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
