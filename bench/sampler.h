/* A sampler: a benchmark made ready to be timed. `bench` and its worker time nothing else. */
#ifndef BENCH_SAMPLER_H
#define BENCH_SAMPLER_H

#include "plan.h"
#include "stream.h"
#include "task_set.h"

/* Keeps what samplers share: inputs, and the right answers to them. It starts as NULL. */
typedef struct shelf shelf;
void shelf_clear(shelf **list);

/* It goes round and round its input in passes. */
typedef struct sampler {
    shelf *input;
    implementation rules;
    int threads;
    stream *stream;     /* if the recipe is fresh */
    task_runner runner; /* if not */
    size_t lap;         /* the passes in a round of the input */
    pass *passes;       /* the latest answers to each */
    uint64_t passes_run;
} sampler;

typedef struct sample {
    /* In nanoseconds. */
    double wall, cpu;
    double time;     /* the fair measure */
    double overhead; /* for feeding and checking, which is not in those */
    uint64_t items;
    uint64_t first_pass, end_pass; /* warm-up included */
    digests answers;               /* of all those passes */
    flipdrop_error error;
} sample;

/* One that `is_brief` will not go round its input, so it keeps no cases for that. */
sampler *sampler_new(const benchmark *planned, shelf **list, bool is_brief);
/* Accepts NULL. */
void sampler_free(sampler *self);
uint64_t sampler_input_digest(const sampler *self);
/* The size of its input, or 0 where that says nothing. */
uint64_t sampler_bytes(const sampler *self);

/* Times `repeats` passes. */
sample take_sample(sampler *self, uint64_t repeats);
/* What the recipe's judge answers to the passes of a sample. */
digests expected_answers(const sampler *self, const sample *taken);
/* The digests that results quote: of a recipe's first pass, and of the right answers to it. */
void sign_recipe(shelf **list, recipe wanted, uint64_t *input, uint64_t *output);

#endif
