/* The target of an operation: every subject must answer as the reference does. */
#ifndef FUZZ_CORE_DIFFERENTIAL_H
#define FUZZ_CORE_DIFFERENTIAL_H

#include "fuzz/core/target.h"

/* Different on each side, so that a byte which neither writes still differs. */
enum { REFERENCE_JUNK = 0xa5, SUBJECT_JUNK = 0x5a };

void run_differential(const target *self, const uint8_t *data, size_t size);

/* The caller frees the answer. */
answer ask_reference(const batch *input);
/* Diverges, blaming the first case on which the answers differ, if there is one. */
void expect_answer(const batch *input, const answer *expected, const answer *actual);
/* Diverges if two values differ, naming the output, and the field if it has several. */
void expect_value(const char *output, const value_type *type, const void *expected,
                  const void *actual);

#endif
