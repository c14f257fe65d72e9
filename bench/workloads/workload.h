/* Workloads: an operation with a name, a version and a seeded input, to be timed. */
#ifndef BENCH_WORKLOADS_WORKLOAD_H
#define BENCH_WORKLOADS_WORKLOAD_H

#include "ops/implementation.h"

typedef struct workload workload;
struct feed;

/* How much input to make. */
typedef struct extent {
    size_t count; /* of cases */
    int scale; /* of each case, where that can vary: a tree's depth, a board's side, or rollouts */
} extent;

/* All that decides what a benchmark is given. */
typedef struct recipe {
    const workload *workload;
    extent amount;
    size_t call_length; /* in cases, but for a shorter last one */
    uint64_t seed;
    const implementation *judge; /* gives the right answers */
    bool is_fresh;               /* each pass gets `amount` new cases, from the workload's feed */
    size_t parts;                /* if not, the passes that the input is shared among */
} recipe;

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
    /* In place of `run`, for one call whose start is not to be timed. */
    bound_call (*set_up)(const implementation *rules, const batch *cases);
    void (*tear_down)(void *context);
} route;

/* What it makes sense to vary. */
typedef enum sweep_axis { AXIS_THREADS, AXIS_BATCH, AXIS_SIDE, AXES } sweep_axis;
#define SCALABLE .varies = {[AXIS_THREADS] = true, [AXIS_BATCH] = true}

struct workload {
    const char *name; /* that of its operation, and perhaps a ":suffix"; NULL ends a list */
    long version;     /* raised whenever the input or the timed work changes */
    const char *unit; /* what is counted, in the plural */
    void (*generate)(const workload *self, int scale, uint64_t seed, batch *cases);
    /* The whole is enough for sliced kernels and too much for a branch predictor. The
     * reference would take long over it, and is timed on the brief input. */
    extent whole, brief;
    size_t call_length; /* the cases in each call; 0 for all in one */
    const route *route; /* NULL for a plain call */
    /* Set if the user's code gets fresh cases. With no `generate`, the reference does too. */
    struct feed *(*open_feed)(const recipe *wanted, const implementation *rules);
    uint64_t parameter; /* for `generate` */
    bool varies[AXES];
    bool has_ceiling;     /* reading the input is much of the work */
    bool breaks_promises; /* the input may hold what a candidate is not asked to take */
    const batch *given;   /* the cases of a workload made from a user's file */
};

/* Those of all games. NULL past the last. */
const workload *workload_at(size_t index);
const operation *workload_operation(const workload *self);
batch workload_cases(const workload *self, extent amount, uint64_t seed);

void shuffle_cases(batch *cases);

/* Takes over `cases`. */
task task_new(const workload *work, batch cases);
void task_free(task *self);
/* The size of its text, or of the memory that its cases own; 0 if it has neither. */
uint64_t task_bytes(const task *self);

#endif
