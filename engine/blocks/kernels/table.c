#include "kernel.h"

const blocks_kernels FOR_BACKEND(blocks_kernels) = {
    .solve = FOR_BACKEND(solve_boards),
    .validate = FOR_BACKEND(validate_boards),
};
