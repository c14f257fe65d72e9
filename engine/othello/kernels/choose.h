#ifndef OTHELLO_CHOOSE_H
#define OTHELLO_CHOOSE_H

#include "sliced.h"

enum { FRACTION_BITS = 16 };

#define choose_moves KERNEL(choose_moves)

/* In each lane with n squares set, keeps only number (fraction * n) >> 16 in square
 * order, and gives it as a sliced number. Returns the lanes that had any; in the
 * others, `square` is 0. */
vec choose_moves(planes *squares, const vec fraction[FRACTION_BITS], vec square[6]);

#endif
