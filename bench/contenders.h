/* The implementations that are timed. No other file lists or opens them. */
#ifndef BENCH_CONTENDERS_H
#define BENCH_CONTENDERS_H

#include "options.h"

/* Those that the options ask for, best first, and then NULL. The caller frees the list. */
const char **contenders_chosen(const options *wanted);

/* Close it with implementation_close(). */
implementation contender_open(const char *name, int threads);

#endif
