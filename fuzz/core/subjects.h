/* The implementations under test. Targets, `check` and shrinking all ask here. */
#ifndef FUZZ_CORE_SUBJECTS_H
#define FUZZ_CORE_SUBJECTS_H

#include "fuzz/core/target.h"

/* Opens the named backend or, given NULL, the candidate's if there is one, and else all
 * that run here but the reference. Any that were open are closed. */
void open_subjects(const char *backend, int threads);

/* Puts `rules` under test beside those that are open. It is closed with them. */
void add_subject(implementation rules);

/* NULL past the last. */
const implementation *subject_at(size_t index);
/* NULL if there is none. */
const implementation *subject_named(const char *name);
/* Whether the named subject takes only the cases of `test` that a candidate is promised. */
bool takes_only_promised(const target *test, const char *subject);

/* The cases that the named subject is given when `test` runs on these bytes. */
batch batch_given(const target *test, const char *subject, const uint8_t *data, size_t size);

/* Steps through the subjects that a target applies to, starting from NULL, and notes
 * each as the one to blame for a divergence or a crash. NULL ends the walk. */
const implementation *next_subject(const target *test, const implementation *previous);

#endif
