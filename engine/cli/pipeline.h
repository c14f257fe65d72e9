/* Runs a command as a stream of jobs. They are taken in order, worked on by several
 * threads, and given out in order, so the output is the same for any number of threads. */
#ifndef CLI_PIPELINE_H
#define CLI_PIPELINE_H

#include "cli/buffer.h"
#include "cli/options.h"
#include "cli/summary.h"
#include "ops/othello/othello.h"
#include "ops/registry.h"

#include <flipdrop.h>

/* Jobs are used again and again, and keep their memory. */
typedef struct job {
    uint64_t first; /* the index of its first record in the whole run */
    size_t count;
    flipdrop_batch *read; /* the records, when they come from a file */
    const char *file;     /* the name of that file, as given */
    buffer cases, answers;
    /* These are empty when a job is taken. */
    buffer output, messages;
    buffer advice; /* a message that is worth giving only once for a file */
    summary totals;
    int status;
} job;

typedef void job_work(const void *context, const implementation *rules, job *current);

/* Each stage gets `context`. `take` and `give` each run on one thread at a time, but
 * may run beside one another; `work` must change nothing but its job. */
typedef struct pipeline {
    void *context;
    bool (*take)(void *context, job *next); /* false when there are no more */
    job_work *work;
    bool (*give)(void *context, job *done); /* false to stop; NULL writes the output */
    const char *header; /* NULL, or what to print first once the backend has opened */
    shared_options options;
    int most_threads; /* keeps memory flat: each thread holds two jobs */
} pipeline;

void pipeline_run(const pipeline *plan);

/* The numbers from `next` up to `end`, dealt out `step` at a time. */
typedef struct numbers {
    uint64_t next, end;
    size_t step;
} numbers;

bool take_numbers(numbers *self, job *next);

#endif
