/* What each backend supplies for the block puzzle. Kernels run on one thread, and
 * keep the contracts of their namesakes in the public header. */
#ifndef BLOCKS_KERNELS_H
#define BLOCKS_KERNELS_H

#include <flipdrop.h>

typedef void boards_kernel(const flipdrop_board *boards, int32_t *answers, size_t count);

typedef struct blocks_kernels {
    boards_kernel *solve, *validate;
} blocks_kernels;

#endif
