/* Shares the items of a batch among threads. Results never depend on who took what. */
#ifndef CORE_WORKERS_H
#define CORE_WORKERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct range {
    size_t start, count;
} range;

typedef struct work {
    void (*worker)(struct work *);
    void *job; /* the worker's arguments */
    size_t count;
    size_t grain; /* items in a range: enough to be worth starting a thread for */
    atomic_size_t next;
} work;

/* Runs `worker` on up to `threads` threads, this one included, and waits for them. */
void run_workers(int threads, void (*worker)(work *), void *job, size_t count, size_t grain);

/* Gives a worker its next range, always past its last, until none is left. */
bool take_range(work *shared, range *taken);

#endif
