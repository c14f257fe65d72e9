/* Comments among boards: #, %, //, and C's block form. */
#ifndef FORMATS_BLOCKS_COMMENTS_H
#define FORMATS_BLOCKS_COMMENTS_H

#include "formats/stream/text.h"

typedef struct comment_stripper {
    bool in_block, in_line, in_string;
    text_store kept; /* the lines that are comments, each on the line where it stood */
    uint64_t kept_lines;
} comment_stripper;

/* Overwrites comments with spaces, and returns whether the line had any. */
bool comments_strip(comment_stripper *self, text_line *line, bool keep);

#endif
