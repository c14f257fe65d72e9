/* A trial as a candidate is given it. */
#ifndef FUZZ_CORE_PROMISES_H
#define FUZZ_CORE_PROMISES_H

#include "fuzz/core/trial.h"

/* Its cases are as within_promises() leaves them. It still knows which are copies, so
 * that the reference is spared those. Free it with trial_free(). */
trial trial_within_promises(const trial *test);

#endif
