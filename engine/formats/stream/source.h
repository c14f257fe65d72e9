/* A window on the input, given out as raw bytes or as decoded lines. */
#ifndef FORMATS_STREAM_SOURCE_H
#define FORMATS_STREAM_SOURCE_H

#include "formats/stream/decode.h"
#include "formats/stream/text.h"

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
