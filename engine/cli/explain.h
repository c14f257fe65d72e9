/* `blocks solve --explain`. Rows and columns count from 1, as they are drawn. */
#ifndef CLI_EXPLAIN_H
#define CLI_EXPLAIN_H

#include "cli/buffer.h"

#include <flipdrop.h>

/* Says, of a valid board, which blocks go and how, and why the others stay. */
void explain_in_words(FILE *out, const flipdrop_board *board);

/* The same as the JSON keys "order", "stays" and "cells", each after a comma. */
void explain_in_json(buffer *out, const flipdrop_board *board);

#endif
