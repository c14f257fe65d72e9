/* Workloads: an operation with a name, a version and a seeded input, to be timed. */
#ifndef BENCH_WORKLOADS_WORKLOAD_H
#define BENCH_WORKLOADS_WORKLOAD_H

#include "ops/operation.h"

#include <stdio.h>

typedef struct workload workload;

/* How much input to make. */
typedef struct extent {
    size_t count; /* of cases */
    int depth;    /* of perft trees */
    int side;     /* of block boards, which keep their density at any side */
} extent;

/* The input of one timed call. */
typedef struct task {
    batch cases;
    char *text; /* the cases as a file, for a workload that reads one */
    size_t text_bytes;
} task;

/* A way of reaching an operation's answer other than by one plain call. */
typedef struct route {
    /* Writes the file that `run` reads; NULL if it reads none. */
    void (*write)(const batch *cases, FILE *file);
    flipdrop_error (*run)(const implementation *rules, const task *input, answer *output);
    const char *also_needs; /* the name of a further operation that `run` calls, or NULL */
} route;

/* What it makes sense to vary. */
typedef enum sweep_axis { AXIS_THREADS, AXIS_BATCH, AXIS_SIDE, AXES } sweep_axis;

struct workload {
    const char *name; /* that of its operation, and perhaps a ":suffix" */
    long version;     /* raised whenever the input or the timed work changes */
    const char *unit; /* what is counted, in the plural */
    void (*generate)(const workload *self, extent amount, uint64_t seed, batch *cases);
    /* The whole is enough for sliced kernels and too much for a branch predictor. The
     * reference would take long over it, and is timed on the brief input. */
    extent whole, brief;
    const route *route; /* NULL for a plain call */
    size_t table_bytes;
    flipdrop_style style;
    bool varies[AXES];
    bool has_ceiling;     /* reading the input is much of the work */
    bool breaks_promises; /* the input may hold what a candidate is not asked to take */
    const batch *given;   /* the cases of a workload made from a user's file */
};

/* NULL past the last. */
const workload *workload_at(size_t index);
const operation *workload_operation(const workload *self);
batch workload_cases(const workload *self, extent amount, uint64_t seed);

/* Takes over `cases`. */
task task_new(const workload *work, batch cases);
void task_free(task *self);
/* How many of the workload's units the call dealt with. */
uint64_t task_items(const task *self, const answer *output);
/* The size of its text or its boards; 0 if it has neither. */
uint64_t task_bytes(const task *self);

static inline flipdrop_error task_run(const workload *work, const implementation *rules,
                                      const task *input, answer *output)
{
    return work->route ? work->route->run(rules, input, output)
                       : input->cases.operation->run(rules, &input->cases, output);
}

#endif
