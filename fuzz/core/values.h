/* Answers put into words. */
#ifndef FUZZ_CORE_VALUES_H
#define FUZZ_CORE_VALUES_H

#include "ops/operation.h"

#include <stdio.h>

/* "d3", "--" for a pass, or the number in brackets for anything else. */
void print_move(FILE *out, int move);

/* Diverges if two values differ, naming the output, and the field if it has several. */
void expect_value(const char *output, value_kind kind, const void *expected, const void *actual);

#endif
