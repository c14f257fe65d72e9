/* Turns the bytes of a text file into the one form that readers see: ASCII stays
 * itself, a line ends with LF, and every kind of space but the tab is ' '. Other
 * characters are only ever quoted, so their encoding does not matter. */
#ifndef FORMATS_STREAM_DECODE_H
#define FORMATS_STREAM_DECODE_H

#include <iconv.h>
#include <stdbool.h>
#include <stddef.h>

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

#endif
