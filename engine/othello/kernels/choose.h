#ifndef OTHELLO_CHOOSE_H
#define OTHELLO_CHOOSE_H

#include "arithmetic.h"
#include "streams.h"

#define find_square KERNEL(find_square)
#define choose_square KERNEL(choose_square)

/* In each lane, the one of `squares` that has `rank` others before it. Uses up `rank`. */
void find_square(const planes *squares, const square_counts *counts, plane rank[COUNT_BITS],
                 plane square[SQUARE_BITS]);

/* Draws a fraction for each lane. In one with n squares, gives that of rank (fraction * n) >> 16.
 * Where there is none, `square` means nothing. */
void choose_square(const planes *squares, plane streams[4], plane square[SQUARE_BITS],
                   plane *has_any);

#endif
