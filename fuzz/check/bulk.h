/* The bulk stage of `check`: cases by the million, against a fast oracle that is never the code
 * under test. The naive reference checks a sample of the oracle's answers, and confirms every
 * divergence. */
#ifndef FUZZ_CHECK_BULK_H
#define FUZZ_CHECK_BULK_H

#include "fuzz/core/isolation.h"
#include "program/program.h"

/* What one child is to do. Batches are numbered, and each is made from its number alone. */
typedef struct bulk_plan {
    uint64_t seed;
    shard part;     /* it takes the batches whose numbers leave this remainder */
    uint64_t cases; /* random ones; 0 for as many as the time allows */
    double seconds; /* by the wall clock if `cases` is 0, and else a limit on seconds_spent() */
} bulk_plan;

static inline bool has_bulk_stage(const target *test)
{
    return test->is_differential && (test->kind->generate || test->kind->explore);
}

/* Goes on from the scene's bookmark, and returns only if all was well. */
void run_bulk_stage(const target *test, const bulk_plan *plan, scene *own);

/* Times the subjects on a few cases. If they are too slow for long batches, sets the bookmark's
 * `most_cases`. */
void measure_pace(const target *test, uint64_t seed, scene *own);

/* For the parent of a child that failed within a batch: makes the batch again, as the input on
 * its scene. */
void recover_input(const target *test, uint64_t seed, scene *left);

#endif
