#include "stopwatch.h"

#include <time.h>

static int64_t nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Processor time takes a system call to read, so it is read outside the wall time. */
void stopwatch_start(stopwatch *self)
{
    self->cpu_start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    self->wall_start = nanoseconds(CLOCK_MONOTONIC);
}

void stopwatch_stop(stopwatch *self)
{
    int64_t wall = nanoseconds(CLOCK_MONOTONIC) - self->wall_start;
    int64_t cpu = nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - self->cpu_start;
    self->wall += wall;
    self->cpu += cpu;
    /* Some systems count processor time in ticks that are longer than a stretch. */
    self->own += cpu > 0 && cpu < wall ? cpu : wall;
}
