/* A stopwatch adds up short stretches of work, and leaves out what is done between them. */
#ifndef BENCH_STOPWATCH_H
#define BENCH_STOPWATCH_H

#include <stdint.h>

/* Starts out zeroed. In nanoseconds. */
typedef struct stopwatch {
    int64_t wall, cpu;
    int64_t own; /* wall time, less any turns that other processes had */
    int64_t wall_start, cpu_start;
} stopwatch;

void stopwatch_start(stopwatch *self);
void stopwatch_stop(stopwatch *self);

#endif
