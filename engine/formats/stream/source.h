/* A window on the input, given out as raw bytes or as decoded lines. */
#ifndef FORMATS_STREAM_SOURCE_H
#define FORMATS_STREAM_SOURCE_H

#include "formats/stream/text.h"

#include <iconv.h>

/* Carries what is needed from one run of bytes to the next. */
typedef struct decoder {
    iconv_t from_utf16; /* NULL for other text */
    char partial[4];    /* the start of a UTF-16 character */
    size_t partial_size;
    bool after_return;
} decoder;

/* Decoding needs room for this many bytes for each that it reads, and a TEXT_MARGIN. */
enum { DECODE_GROWTH = 3 };

/* Goes by the byte order mark. If it gives false, errno tells why. */
bool decoder_open(decoder *self, const char *bytes, size_t size);

/* Decodes in place the `size` bytes at `fresh`, and returns their new end. The text from
 * `line` to `fresh` is decoded already, but its last few bytes may yet change. A `size`
 * of 0 marks the end of the input. */
char *decode(decoder *self, const char *line, char *fresh, size_t size);

typedef enum supply {
    SUPPLY_READY,
    SUPPLY_LATER, /* it would have had to wait */
    SUPPLY_ENDED,
    SUPPLY_FAILED /* errno tells why */
} supply;

typedef struct source {
    /* The input is the callback if there is one, else the descriptor, else memory. */
    flipdrop_read_callback read;
    void *context;
    int descriptor;
    const char *memory;
    size_t memory_left;

    bool may_wait; /* set by the reader */
    bool ran_short, ended;
    int doublings; /* of the size of a read */

    char *window; /* `capacity` bytes, with a TEXT_MARGIN on each side */
    size_t capacity;
    size_t start, end; /* what is not yet given out */
    size_t searched;   /* this many of those bytes hold no end of line */

    bool is_text;
    decoder decoder;
    text_line line; /* the last one given out */
    int displaced;  /* the byte under the '\n' that ends a cut line, or -1 */
    uint64_t given;
} source;

static inline const char *source_bytes(const source *self)
{
    return self->window + self->start;
}

static inline size_t source_size(const source *self)
{
    return self->end - self->start;
}

/* Reads until `size` bytes are in the window. */
supply source_need(source *self, size_t size);

/* Decodes what is in the window, and all that follows. If it gives false, errno tells why. */
bool source_begin_text(source *self);

/* Moves `line` on. */
supply source_next_line(source *self);

/* Goes on from line 1 of another text, which is decoded already. */
void source_restart(source *self, const char *text, size_t size);

void source_free(source *self);

#endif
