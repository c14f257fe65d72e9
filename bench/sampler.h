/* A trial: a benchmark made ready to be timed. `bench` and its worker time nothing else. */
#ifndef BENCH_SAMPLER_H
#define BENCH_SAMPLER_H

#include "plan.h"

typedef struct trial {
    job *job;
    implementation rules;
    int threads;
    answer *answers;
    uint8_t junk;
} trial;

/* In nanoseconds. */
typedef struct sample {
    double wall, cpu;
    double time; /* whichever of the two is the fair measure */
    flipdrop_error error;
} sample;

trial trial_new(const benchmark *planned, job **shelf);
/* Times `repeats` runs of the job, and leaves the answers of the last to be checked. */
sample trial_sample(trial *self, uint64_t repeats);
void trial_free(trial *self);

double wall_seconds(void);

#endif
