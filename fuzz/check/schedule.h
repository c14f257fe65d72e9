/* Runs the stages of each target in children, several at once. */
#ifndef FUZZ_CHECK_SCHEDULE_H
#define FUZZ_CHECK_SCHEDULE_H

#include "fuzz/check/outcome.h"

/* Returns once no outcome is UNFINISHED, or a stop signal has come. */
void run_checkup(checkup *self);

#endif
