/* The target of an operation: every subject must answer as the reference does. */
#ifndef FUZZ_CORE_DIFFERENTIAL_H
#define FUZZ_CORE_DIFFERENTIAL_H

#include "fuzz/core/target.h"

/* Different on each side, so that a byte which neither writes still differs. */
enum { ORACLE_JUNK = 0xa5, SUBJECT_JUNK = 0x5a };

void run_differential(const target *self, const uint8_t *data, size_t size);

/* Lets a target's walker answer, in the reference's place, the trials that would take it long.
 * The reference still confirms every divergence. */
void spare_reference(bool spares);

/* Calls an implementation, and diverges if it gives an error. */
void answer_into(const implementation *rules, const batch *input, answer *output);
/* The same, into a new answer that is filled with `junk`. The caller frees it. */
answer ask(const implementation *rules, const batch *input, uint8_t junk);

/* Diverges at the first case on which the subject's answer differs, unless it is at a place
 * that is known already. Fails if the reference does not bear `expected` out there. */
void expect_answer(const target *test, const implementation *subject, const batch *input,
                   const answer *expected, const answer *actual);
/* Fails unless value `index` of an oracle's answer, and any that come with it, are the reference's.
 */
void confirm_oracle(const batch *input, const answer *expected, size_t index);

/* Diverges if two values differ, naming the output, and the field if it has several. */
void expect_value(const char *output, const value_type *type, const void *expected,
                  const void *actual);

#endif
