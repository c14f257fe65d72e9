#include "ops/pairs/pairs.h"

#include "bench/workloads/workload.h"
#include "program/program.h"

/* Shuffled, so that the density of one case says nothing of the next. */
static void generate(UNUSED const workload *self, UNUSED int scale, uint64_t seed, batch *cases)
{
    randomness random = random_start(seed, "pairs", 0);
    draw_arguments(&random, cases);
    shuffle_cases(cases);
}

const workload *pair_workloads(void)
{
    static workload *all;
    static size_t count;
    if (all)
        return all;
    /* The naive function is timed on the same cases, as it is one of those being ranked. */
    for (size_t i = 0; pair_operation_at(i); i++)
        APPEND(all, count,
               ((workload){pair_operation_at(i)->name,
                           1,
                           "calls",
                           generate,
                           {8192, 0},
                           {8192, 0},
                           .varies = {[AXIS_BATCH] = true}}));
    APPEND(all, count, (workload){0});
    return all;
}
