/* The implementations under test. Targets, `check` and shrinking all ask here. */
#ifndef FUZZ_CORE_SUBJECTS_H
#define FUZZ_CORE_SUBJECTS_H

#include "fuzz/core/target.h"

/* How one subject has fared on one target. */
typedef struct tally {
    uint64_t runs, cases;  /* that it has passed */
    uint64_t known_places; /* a bit for each place where its wrong answers are passed over */
    bool is_dropped;       /* it is not run at all */
} tally;

/* Opens the named backend or, given NULL, the candidate's if there is one, and else all
 * that run here but the reference. Any that were open are closed. */
void open_subjects(const char *backend, int threads);

/* Puts `rules` under test beside those that are open. It is closed with them. */
void add_subject(implementation rules);

size_t subject_count(void);
/* NULL past the last. */
const implementation *subject_at(size_t index);
/* subject_count() if there is none. */
size_t subject_index(const char *name);
/* Whether the named subject takes only the cases of `test` that a candidate is promised. */
bool takes_only_promised(const target *test, const char *subject);

/* The cases that the named subject is given when `test` runs on these bytes. */
batch batch_given(const target *test, const char *subject, const uint8_t *data, size_t size);

/* Steps through the subjects that a target applies to, starting from NULL, and notes
 * each as the one to blame for a divergence or a crash. NULL ends the walk. */
const implementation *next_subject(const target *test, const implementation *previous);

/* Whatever runs targets gives them a tally for each subject first. */
void keep_tallies(tally *tallies);
tally *tally_of(const implementation *subject);
/* Runs the target on one input. One that compares no cases itself counts as a single case. */
void run_target(const target *test, const uint8_t *data, size_t size);

#endif
