/* Turns the bytes of a text file into the one form that readers see: ASCII stays
 * itself, a line ends with LF, and every kind of space but the tab is ' '. Other
 * characters are only ever quoted, so their encoding does not matter. */
#ifndef FORMATS_STREAM_DECODE_H
#define FORMATS_STREAM_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum encoding { ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE } encoding;

/* Carries what is needed from one run of bytes to the next. */
typedef struct decoder {
    encoding encoding;
    bool after_return;
    bool has_half; /* of a UTF-16 unit */
    uint8_t half;
} decoder;

/* Decoding may write this many bytes for each that it reads. */
enum { DECODE_GROWTH = 3 };

/* Goes by the byte order mark. */
decoder decoder_for(const char *bytes, size_t size);

/* Decodes in place the `size` bytes at `fresh`, which has room for their growth, and
 * returns their new end. The text from `line` to `fresh` is decoded already, but may
 * shrink if it ends in part of a character. A `size` of 0 marks the end of the input. */
char *decode(decoder *self, const char *line, char *fresh, size_t size);

#endif
