/* Stand-ins for the block solver that merely read every cell. Each board's "answer" is
 * the XOR of its cells, so that the fast one is checked like any other contender. */
#ifndef BENCH_WORKLOADS_CEILING_H
#define BENCH_WORKLOADS_CEILING_H

#include "ops/implementation.h"

#define CEILING "ceiling"

extern const implementation ceiling, ceiling_judge;

#endif
