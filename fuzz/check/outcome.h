/* What a run of `check` has found out. */
#ifndef FUZZ_CHECK_OUTCOME_H
#define FUZZ_CHECK_OUTCOME_H

#include "fuzz/check/options.h"
#include "fuzz/core/triage.h"

typedef enum phase {
    UNFINISHED,
    COMPLETED, /* by each subject that was not dropped */
    ABANDONED, /* after a fault, or trouble */
    SKIPPED
} phase;

/* Of one target. */
typedef struct outcome {
    const target *test;
    bool is_derived;
    phase phase;
    const char *reason; /* for being skipped */
    tally *tallies;     /* one for each subject */
    fault *faults;
    size_t fault_count;
    double seconds; /* that its children spent */
    /* Summed over the children, as in their bookmarks. */
    size_t most_cases;
    bool was_cut_short, ran_out_of_time;
    uint64_t swept[MAX_SWEEPS], rejected;
    char remark[sizeof((bookmark){0}.remark)];
} outcome;

typedef struct checkup {
    options chosen;
    FILE *text; /* for people */
    outcome *outcomes;
    size_t count;
    double seconds;
} checkup;

/* One target on one implementation. */
typedef struct result_row {
    const outcome *outcome;
    const char *backend;
    const char *status; /* "passed", "failed", "skipped" or "incomplete" */
    double seconds;
    uint64_t runs, cases;
} result_row;

/* The caller frees them. */
result_row *list_rows(const checkup *self, size_t *count);
/* "passed", "failed" or "incomplete". */
const char *overall_status(const checkup *self);
/* The backends that cannot run here, in a run that would have tested them. NULL past the last. */
const char *skipped_backend(const checkup *self, size_t index);

static inline bool has_passed(const outcome *self)
{
    return self->phase == COMPLETED && self->fault_count == 0;
}

/* How much of its work was done, where the number of cases does not tell; often empty. */
typedef struct note {
    char text[384];
} note;
note note_on(const checkup *run, const outcome *self);

#endif
