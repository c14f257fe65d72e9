/* A job: a workload's input, cut into the calls that are timed together. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "bench/workloads/workload.h"

/* All that decides a job's input. */
typedef struct recipe {
    const workload *workload;
    extent amount;
    size_t batch; /* cases in a call, but for a shorter last one */
    uint64_t seed;
} recipe;

typedef struct job job;
struct job {
    recipe recipe;
    size_t calls;
    task *tasks;
    answer *expected; /* the reference's, once someone has asked */
    job *next;        /* on the shelf */
};

/* Finds the job on `shelf`, or makes it and puts it there. A shelf starts as NULL. */
job *job_from_shelf(job **shelf, recipe wanted);
void shelf_clear(job **shelf);

uint64_t job_digest(const job *self);
uint64_t job_bytes(const job *self);

/* A job's answers are an array with one answer for each call. */
answer *job_new_answers(const job *self);
flipdrop_error job_run(const job *self, const implementation *rules, answer *answers);
/* What `judge` answers, by plain calls whatever the workload's route. */
answer *job_judged_answers(const job *self, const implementation *judge);
const answer *job_expected(job *self);
uint64_t job_items(const job *self, const answer *answers);
uint64_t job_answers_digest(const job *self, const answer *answers);
/* Accepts NULL. */
void job_free_answers(const job *self, answer *answers);

#endif
