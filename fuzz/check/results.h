/* A checkup as a file: for programs, for CI servers, or for a pull request. docs/reference.md has
 * the formats. */
#ifndef FUZZ_CHECK_RESULTS_H
#define FUZZ_CHECK_RESULTS_H

#include "fuzz/check/outcome.h"

/* Writes each file that the options ask for. */
void save_results(const checkup *self);

#endif
