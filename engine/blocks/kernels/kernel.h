/* Each file of this folder is compiled once for each BACKEND. */
#ifndef BLOCKS_KERNEL_H
#define BLOCKS_KERNEL_H

#include "blocks/kernels.h"
#include "simd/vec.h"

boards_kernel FOR_BACKEND(solve_boards);
boards_kernel FOR_BACKEND(validate_boards);

#endif
