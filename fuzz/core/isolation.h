/* Targets run in a process of their own, so that a crash or a hang is just another verdict. */
#ifndef FUZZ_CORE_ISOLATION_H
#define FUZZ_CORE_ISOLATION_H

#include "fuzz/core/subjects.h"
#include "program/child.h"

enum { MAX_INPUT_BYTES = 1 << 24 };

/* How far a child has come. Another can carry on from there. */
typedef struct bookmark {
    uint64_t inputs;       /* passed, in the quick stage */
    size_t most_cases;     /* in one call, if the code is slow; or else 0 */
    bool was_cut_short;    /* for being slow */
    int sweep;             /* of the bulk stage; past the last, the cases are random */
    uint64_t batch, cases; /* the batch in hand, and the random cases before it */
    uint64_t swept[MAX_SWEEPS];
    double seconds;
    bool is_exhausted; /* the quick stage ran every case that there is */
    uint64_t rejected; /* cases that the user's code would not have */
    char remark[160];  /* on how far the quick stage went, for the user */
} bookmark;

/* What a child leaves behind, however it ends. */
typedef struct scene {
    verdict verdict;
    bookmark reached;
    bool is_in_batch; /* it ended within a generated batch, which the bookmark names */
    bool has_input;   /* it ended within `input`, which is otherwise the last that it ran */
    size_t input_size;
    uint8_t input[MAX_INPUT_BYTES];
    tally tallies[]; /* one for each subject */
} scene;

typedef struct isolation {
    double time_limit;    /* the seconds with no progress that make a hang */
    const tally *tallies; /* which say what to pass over; NULL for nothing */
    bool is_hasty;     /* spares the slow reference, and the sanitizers' reports and leak search */
    bool shows_output; /* what the code prints goes to standard error, and is not discarded */
} isolation;

child *start_isolated(isolation rules, void (*work)(const void *context, scene *own),
                      const void *context);
/* The scene of a child that has ended, with its verdict completed. */
scene *scene_of(child *ended);

/* Runs one input in a new child, to its end. One that is killed from outside is run again. */
child *run_isolated(isolation rules, const target *test, const uint8_t *data, size_t size);

/* This process's own. Outside a child, nobody else sees it. */
scene *scene_in_hand(void);

/* Puts an input on it, as the one that any failure from now on belongs to. */
void leave_input(const uint8_t *data, size_t size);

/* For a child to call: runs one input, which stays on the scene if it fails. */
void run_input(const target *test, const uint8_t *data, size_t size);

#endif
