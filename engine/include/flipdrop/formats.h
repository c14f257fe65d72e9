/* Streaming readers for Othello games and block boards.
 *
 *     flipdrop_reader_from_descriptor(0, FLIPDROP_FORMAT_GAMES, &reader);
 *     flipdrop_batch_new(2048, &batch);
 *     do {
 *         if (flipdrop_read(reader, batch) != FLIPDROP_OK)
 *             break;
 *         flipdrop_othello_replay(engine, batch->size, batch->games, results, batch->count);
 *     } while (!batch->last);
 *
 * A reader judges no moves. Where it cannot read on in a game it ends the moves
 * with FLIPDROP_UNREADABLE, so that replay finds whichever fault comes first. A
 * board that cannot be read has no rows. Either way the record keeps its place.
 *
 * Records and notes are the same however the input is cut into reads; only their
 * grouping into batches varies. Memory is under 40 MiB for any input.
 */
#ifndef FLIPDROP_FORMATS_H
#define FLIPDROP_FORMATS_H

#include "blocks.h"
#include "othello.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum flipdrop_format {
    FLIPDROP_FORMAT_GAMES = 0, /* games in any format but SQUARES, recognised from the content */
    FLIPDROP_FORMAT_BOJ = 1,
    FLIPDROP_FORMAT_TRANSCRIPT = 2,
    FLIPDROP_FORMAT_WTHOR = 3,
    FLIPDROP_FORMAT_PGN = 4,
    FLIPDROP_FORMAT_GGF = 5,
    FLIPDROP_FORMAT_OBF = 6,
    FLIPDROP_FORMAT_BOARDS = 7, /* block boards, in any of their forms */
    FLIPDROP_FORMAT_SGF = 8,
    FLIPDROP_FORMAT_SQUARES = 9 /* a game a line, as numbers size * row + column */
} flipdrop_format;

enum { FLIPDROP_MAX_RECORD_BYTES = 1 << 20, FLIPDROP_MAX_BATCH = 1 << 16 };

/* Both count from 1, and columns count bytes of UTF-8. In WTHOR, `line` is the
 * number of the game. 0 stands for the whole line, or the whole input. */
typedef struct flipdrop_place {
    uint64_t line, column;
} flipdrop_place;

typedef struct flipdrop_record {
    flipdrop_place place; /* where it starts */
    uint8_t unreadable;   /* if not 0, flipdrop_batch_fault says why */
    uint8_t has_score;
    /* The recorded result, in which the empty squares usually go to the winner. */
    int16_t black_score, white_score;
    uint8_t reserved[2];
} flipdrop_record;

typedef enum flipdrop_severity {
    FLIPDROP_WARNING = 0, /* text that is no record was skipped */
    FLIPDROP_FINDING = 1, /* the input is damaged or wrong */
    FLIPDROP_FAILURE = 2  /* the reader gave up */
} flipdrop_severity;

typedef struct flipdrop_note {
    flipdrop_place place;
    uint32_t record;  /* the index of the record that it precedes or describes */
    int32_t severity; /* a flipdrop_severity */
    char text[168];   /* printable ASCII, ended by 0 */
} flipdrop_note;

/* What one read gave. It owns all that it points to, until it is read into again
 * or freed, so one thread may work on it while another goes on reading. Only
 * flipdrop_batch_new makes one, and callers do not write to it. */
typedef struct flipdrop_batch {
    size_t count;
    const flipdrop_game *games;   /* NULL when reading boards */
    const flipdrop_board *boards; /* NULL when reading games; shapes are not yet validated */
    const flipdrop_record *records;
    size_t note_count;
    const flipdrop_note *notes; /* about anything but a single record, in order */
    int32_t size;               /* of all its games: 6 or 8 */
    int32_t format;             /* a flipdrop_format: the one recognised so far */
    int32_t last;               /* if not 0, nothing follows */
    int32_t reserved;
} flipdrop_batch;

/* One thread may use a reader at a time. */
typedef struct flipdrop_reader flipdrop_reader;

/* Works like read(2): gives up to `size` bytes, 0 at the end, or -1 with errno set.
 * Giving fewer than `size` hints that the next call may wait. */
typedef ptrdiff_t (*flipdrop_read_callback)(void *context, void *buffer, size_t size);

/* The descriptor, bytes or context stay the caller's, and must outlive the reader. */
FLIPDROP_API flipdrop_error flipdrop_reader_from_descriptor(int descriptor, flipdrop_format format,
                                                            flipdrop_reader **reader);
FLIPDROP_API flipdrop_error flipdrop_reader_from_memory(const void *bytes, size_t size,
                                                        flipdrop_format format,
                                                        flipdrop_reader **reader);
FLIPDROP_API flipdrop_error flipdrop_reader_from_callback(flipdrop_read_callback read,
                                                          void *context, flipdrop_format format,
                                                          flipdrop_reader **reader);

/* Accepts NULL. */
FLIPDROP_API void flipdrop_reader_free(flipdrop_reader *reader);

/* The size of games that do not state their own: 6, 8, or 0 for the default, which
 * is 6 in contest logs and 8 elsewhere. Call it before the first read. */
FLIPDROP_API flipdrop_error flipdrop_reader_set_size(flipdrop_reader *reader, int size);

/* The CSV column or JSON key that holds each record, or NULL to choose by name and content.
 * Case and punctuation count only if several fit. The name is copied. Call it before the first
 * read. */
FLIPDROP_API flipdrop_error flipdrop_reader_set_field(flipdrop_reader *reader, const char *name);

enum {
    FLIPDROP_SIDE_UNKNOWN = 2, /* the default: the reader gives up at such a position */
    FLIPDROP_SIDE_UNUSED = 3   /* the caller will not look: it is Black, unless moves follow */
};

/* The side to move in positions that state none: FLIPDROP_BLACK, FLIPDROP_WHITE or one of the
 * above. Call it before the first read. */
FLIPDROP_API flipdrop_error flipdrop_reader_set_side(flipdrop_reader *reader, int side);

/* Makes a batch for up to `capacity` records, from 1 to FLIPDROP_MAX_BATCH. */
FLIPDROP_API flipdrop_error flipdrop_batch_new(size_t capacity, flipdrop_batch **batch);

/* Accepts NULL. */
FLIPDROP_API void flipdrop_batch_free(flipdrop_batch *batch);

/* Refills `batch`. It waits for input only while it has nothing to give, so any
 * batch may be short, or hold notes alone.
 *
 * FLIPDROP_ERROR_IO, or FLIPDROP_ERROR_INPUT for input that is empty, binary,
 * ambiguous or of another kind, comes with a last batch that has no records and whose last
 * note gives the cause. */
FLIPDROP_API flipdrop_error flipdrop_read(flipdrop_reader *reader, flipdrop_batch *batch);

/* Says where record `index` went wrong and how: "move 7 (a7) flips nothing". `result`
 * is a game's from replay; give NULL for a board, or for the reader's own complaint.
 * FLIPDROP_ERROR_ARGUMENT means that there is no such record or no fault. */
FLIPDROP_API flipdrop_error flipdrop_batch_fault(const flipdrop_batch *batch, size_t index,
                                                 const flipdrop_result *result,
                                                 flipdrop_note *fault);

#ifdef __cplusplus
}
#endif
#endif
