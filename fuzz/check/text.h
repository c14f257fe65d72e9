/* A checkup as it is told to people, while it runs. */
#ifndef FUZZ_CHECK_TEXT_H
#define FUZZ_CHECK_TEXT_H

#include "fuzz/check/outcome.h"

void tell_backends(const checkup *self);
/* The target's latest fault. */
/* Passes on why a child could not do its work. */
void tell_trouble(const target *test, child *failed);
void tell_fault(const checkup *self, const outcome *target_outcome);
/* Once it is no longer UNFINISHED. */
void tell_outcome(const checkup *self, const outcome *target_outcome);
void tell_summary(const checkup *self);

/* One line on standard error, if that is a terminal, which whatever is told next replaces. */
void show_progress(double seconds, uint64_t cases, const char *target_name);
void clear_progress(void);

#endif
