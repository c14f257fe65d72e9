/* A checkup as JSON. docs/reference.md has the format. */
#ifndef FUZZ_CHECK_RESULTS_H
#define FUZZ_CHECK_RESULTS_H

#include "fuzz/check/outcome.h"

/* Writes the file that --json names, if any. */
void save_results(const checkup *self);

#endif
