/* A task set: a workload's input, cut into the calls that are timed together. */
#ifndef BENCH_TASK_SET_H
#define BENCH_TASK_SET_H

#include "bench/workloads/workload.h"

/* All that decides a task set's input. */
typedef struct recipe {
    const workload *workload;
    extent amount;
    size_t call_length; /* in cases, but for a shorter last one */
    uint64_t seed;
} recipe;

typedef struct task_set task_set;
struct task_set {
    recipe recipe;
    size_t calls;
    task *tasks;
    answer *expected; /* the reference's, once someone has asked */
    task_set *next;   /* on the shelf */
};

/* Finds the task set on `shelf`, or makes it and puts it there. A shelf starts as NULL. */
task_set *task_set_from_shelf(task_set **shelf, recipe wanted);
void shelf_clear(task_set **shelf);

uint64_t task_set_digest(const task_set *self);
uint64_t task_set_bytes(const task_set *self);

/* A task set's answers are an array with one answer for each call. */
answer *task_set_new_answers(const task_set *self);
flipdrop_error task_set_run(const task_set *self, const implementation *rules, answer *answers);
/* What `judge` answers, by plain calls whatever the workload's route. */
answer *task_set_judged_answers(const task_set *self, const implementation *judge);
const answer *task_set_expected(task_set *self);
/* Until it is called with NULL, a candidate is not hung while it fills in these answers. */
void task_set_watch(const task_set *self, const answer *answers);
uint64_t task_set_items(const task_set *self, const answer *answers);
uint64_t task_set_answers_digest(const task_set *self, const answer *answers);
/* Accepts NULL. */
void task_set_free_answers(const task_set *self, answer *answers);

#endif
