/* A sampler: a benchmark made ready to be timed. `bench` and its worker time nothing else. */
#ifndef BENCH_SAMPLER_H
#define BENCH_SAMPLER_H

#include "plan.h"

typedef struct sampler {
    task_set *set;
    implementation rules;
    int threads;
    answer *answers;
    uint8_t junk;
} sampler;

/* In nanoseconds. */
typedef struct sample {
    double wall, cpu;
    double time; /* whichever of the two is the fair measure */
    flipdrop_error error;
} sample;

sampler sampler_new(const benchmark *planned, task_set **shelf);
/* Times `repeats` runs of the task set, and leaves the answers of the last to be checked. */
sample take_sample(sampler *self, uint64_t repeats);
void sampler_free(sampler *self);

#endif
