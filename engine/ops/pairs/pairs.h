/* The operations that a candidate declares with FLIPDROP_TYPED_PAIR or FLIPDROP_PAIR. */
#ifndef OPS_PAIRS_PAIRS_H
#define OPS_PAIRS_PAIRS_H

#include "ops/pairs/draws.h"

/* What they all are, but for the end of the name and the line. An answer is a digest of what is
 * shown of the output. */
extern const operation pair_operation;
flipdrop_error run_fast_function(void *line, const batch *in, answer *out);

/* One column, of cases that own their draws. */
extern const input_kind draws_kind;
#define DRAWN(cases) ((drawn_case *)(cases)->columns[0])

/* Makes case `index` the one that `chooser` draws. */
void draw_case(drawer *chooser, batch *cases, size_t index);

/* Whether the line is a FLIPDROP_PAIR, whose input is its arguments and output its result. */
static inline bool is_plain(const flipdrop_line *line)
{
    return *line->pair->kinds != 0;
}

#endif
