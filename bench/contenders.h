/* The implementations that are timed. No other file lists or opens them. */
#ifndef BENCH_CONTENDERS_H
#define BENCH_CONTENDERS_H

#include "options.h"

#define REFERENCE "reference"
#define CEILING "ceiling"

enum { MAX_CONTENDERS = 16 };

/* Lists those that the options ask for, best first, and returns how many. */
size_t contenders_chosen(const options *wanted, const char *names[MAX_CONTENDERS]);

/* Close both with implementation_close(). */
implementation contender_open(const char *name, int threads);
/* The one whose answers contender `name` must match. */
implementation contender_open_judge(const char *name);

#endif
