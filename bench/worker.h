/* The worker that `flipdrop compare` drives. docs/reference.md has the protocol. A later
 * release must go on serving every version of it, since either side may be the older. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include "plan.h"

enum { WORKER_PROTOCOL = 1 };

/* Answers requests until standard input ends. */
void worker_serve(plan all, uint64_t seed);

#endif
