#include "kernel.h"

const othello_kernels KERNEL(othello_kernels) = {
    .moves = KERNEL(moves),
    .flips = KERNEL(flips),
    .step = KERNEL(step),
    .replay = KERNEL(replay),
    .playout = KERNEL(playout),
    .plies = KERNEL(plies),
    .expand = KERNEL(expand),
    .normalize = KERNEL(normalize),
    .count_leaves = KERNEL(count_leaves),
};
