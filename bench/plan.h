/* The plan: which benchmarks a run holds, and in time their results. */
#ifndef BENCH_PLAN_H
#define BENCH_PLAN_H

#include "options.h"

enum { MAX_SAMPLES = 64 };

typedef enum standing { TO_BE_TIMED, TIMED, SKIPPED, WRONG } standing;

/* Times are nanoseconds for one item. */
typedef struct figures {
    size_t sample_count;
    double samples[MAX_SAMPLES], wall[MAX_SAMPLES], cpu[MAX_SAMPLES];
    uint64_t items; /* timed in all */
    double bytes_per_item;
    double empty_loop; /* for a fresh input: what the loop alone takes */
    uint64_t input_digest, output_digest;
} figures;

/* One workload on one contender. */
typedef struct benchmark {
    char name[192];
    const char *backend;
    long version; /* of the workload, as this contender runs it */
    int threads;
    recipe whole, timed; /* these differ only for the reference */
    sweep_axis axis;     /* AXES unless this is a point of a sweep */
    size_t axis_value;
    standing standing;
    char reason[128]; /* for being skipped or wrong */
    figures figures;
} benchmark;

/* The benchmarks of a workload are next to each other. */
typedef struct plan {
    benchmark *benchmarks;
    size_t count;
} plan;

/* `given` ends with a workload that has no name, or is NULL for the built-in ones. Fails
 * if a pattern matches nothing. */
plan plan_new(const options *wanted, const workload *given);
/* The benchmarks from `start` on that share its workload. */
plan plan_group(plan self, size_t start);
void plan_free(plan *self);

#endif
