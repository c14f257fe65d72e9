#include "sampler.h"

#include "contenders.h"

#include <sys/resource.h>
#include <time.h>

sampler sampler_new(const benchmark *planned, task_set **shelf)
{
    sampler self = {.set = task_set_from_shelf(shelf, planned->timed), .threads = planned->threads};
    self.rules = contender_open(planned->backend, planned->threads);
    self.answers = task_set_new_answers(self.set);
    return self;
}

void sampler_free(sampler *self)
{
    task_set_free_answers(self->set, self->answers);
    implementation_close(&self->rules);
}

static int64_t nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static long waits_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

sample take_sample(sampler *self, uint64_t repeats)
{
    /* A task set this short would feel that others have had the cache since its last sample. */
    flipdrop_error error = repeats > 1 ? task_set_run(self->set, &self->rules, self->answers) : 0;

    /* New junk each time, so that an answer left from before cannot pass. */
    self->junk = self->junk == 0xa5 ? 0xc3 : 0xa5;
    for (size_t call = 0; call < self->set->calls; call++)
        answer_fill(&self->answers[call], self->junk);

    long waits = waits_so_far();
    int64_t cpu = nanoseconds(CLOCK_PROCESS_CPUTIME_ID), wall = nanoseconds(CLOCK_MONOTONIC);
    for (uint64_t i = 0; i < repeats && !error; i++)
        error = task_set_run(self->set, &self->rules, self->answers);
    wall = nanoseconds(CLOCK_MONOTONIC) - wall;
    cpu = nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;

    /* CPU time leaves out other processes' turns. It would also leave out a sleep, and add
     * up threads; and some systems count it in ticks longer than a sample. */
    bool by_wall = self->threads > 1 || waits_so_far() != waits || cpu <= 0;
    return (sample){(double)wall, (double)cpu, (double)(by_wall ? wall : cpu), error};
}
