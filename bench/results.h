/* Results files, as docs/reference.md describes them. The path "-" is standard output. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "plan.h"

/* Leaves the old file or the whole new one, whatever happens. */
void results_save(const char *path, plan all, uint64_t seed);

#endif
