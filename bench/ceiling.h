/* Stand-ins for the block solver that merely read every cell. Each board's "answer" is
 * the XOR of its cells, so that the fast one is checked like any other contender. */
#ifndef BENCH_CEILING_H
#define BENCH_CEILING_H

#include "ops/implementation.h"

flipdrop_error read_boards_fast(const implementation *self, const flipdrop_board *boards,
                                int32_t *sums, size_t count);
flipdrop_error read_boards_plainly(const implementation *self, const flipdrop_board *boards,
                                   int32_t *sums, size_t count);

#endif
