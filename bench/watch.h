/* A candidate may crash or hang on a benchmark's input even after it has passed its
 * check. Between these two calls, either ends the run as a finding that names it. */
#ifndef BENCH_WATCH_H
#define BENCH_WATCH_H

#include <stdint.h>

/* `runs` is how many times the benchmark's task_set will be run. */
void watch_begin(const char *benchmark, uint64_t runs);
void watch_end(void);

#endif
