/* A task set: a workload's fixed input, cut into calls. A pass runs all of those, or one part. */
#ifndef BENCH_TASK_SET_H
#define BENCH_TASK_SET_H

#include "bench/workloads/workload.h"
#include "digests.h"
#include "stopwatch.h"

typedef struct task_set {
    const route *route;
    size_t calls, parts;
    task *tasks;
} task_set;

task_set task_set_new(recipe wanted);
/* Accepts a zeroed one. */
void task_set_free(task_set *self);
uint64_t task_set_digest(const task_set *self);
uint64_t task_set_bytes(const task_set *self);

/* One implementation at work on a task set. */
typedef struct task_runner {
    const task_set *set;
    const implementation *rules;
    const route *route; /* NULL for plain calls, which a judge always makes */
    bound_call call;
    uint8_t junk;
    answer *answers; /* one for each call */
} task_runner;

task_runner task_runner_new(const task_set *set, const implementation *rules, bool is_judge);
/* Times one part, and adds what it has counted to `items`. */
flipdrop_error task_runner_run(task_runner *self, size_t part, stopwatch *watch, pass *result,
                               uint64_t *items);
/* Accepts a zeroed one. */
void task_runner_free(task_runner *self);

#endif
