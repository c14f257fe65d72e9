#include "cli/pipeline.h"

#include "core/processors.h"
#include "program/program.h"

#include <pthread.h>
#include <stdlib.h>

/* With a second job, a thread goes on while its first waits for an earlier one. */
enum { JOBS_EACH = 2 };

typedef struct slot {
    job job;
    bool is_busy;
} slot;

typedef struct crew {
    const pipeline *plan;
    pthread_mutex_t taking; /* guards the next two */
    uint64_t taken;
    bool is_exhausted;
    pthread_mutex_t lock; /* guards the rest, and each slot's `is_busy` */
    pthread_cond_t slot_freed;
    slot **finished; /* a ring, by the jobs' turns */
    size_t ring_size;
    uint64_t given;
    bool is_giving, is_stopped;
} crew;

typedef struct worker {
    crew *crew;
    pthread_t thread;
    implementation rules;
    slot slots[JOBS_EACH];
} worker;

/* The first slot is preferred, since its memory is in this processor's cache. */
static slot *claim_slot(worker *self)
{
    crew *team = self->crew;
    pthread_mutex_lock(&team->lock);
    while (self->slots[0].is_busy && self->slots[1].is_busy)
        pthread_cond_wait(&team->slot_freed, &team->lock);
    slot *claimed = team->is_stopped ? NULL : &self->slots[self->slots[0].is_busy];
    if (claimed)
        claimed->is_busy = true;
    pthread_mutex_unlock(&team->lock);
    return claimed;
}

static bool take_job(crew *self, job *next, uint64_t *turn)
{
    next->output.size = next->messages.size = next->advice.size = 0;
    next->totals = (summary){0};
    next->status = EXIT_WELL;
    pthread_mutex_lock(&self->taking);
    self->is_exhausted = self->is_exhausted || !self->plan->take(self->plan->context, next);
    bool has_job = !self->is_exhausted;
    *turn = self->taken++;
    pthread_mutex_unlock(&self->taking);
    return has_job;
}

static bool give_job(const pipeline *plan, job *done)
{
    if (plan->give)
        return plan->give(plan->context, done);
    write_output(done->output.bytes, done->output.size);
    return true;
}

/* Whichever thread finds the next job finished gives it out, and any that follow. */
static void finish_job(crew *self, slot *done, uint64_t turn)
{
    pthread_mutex_lock(&self->lock);
    self->finished[turn % self->ring_size] = done;
    while (!self->is_giving && (done = self->finished[self->given % self->ring_size])) {
        bool goes_on = !self->is_stopped;
        self->is_giving = true;
        pthread_mutex_unlock(&self->lock);
        goes_on = goes_on && give_job(self->plan, &done->job);
        pthread_mutex_lock(&self->lock);
        self->is_stopped = !goes_on;
        self->finished[self->given++ % self->ring_size] = NULL;
        self->is_giving = done->is_busy = false;
        pthread_cond_broadcast(&self->slot_freed);
    }
    pthread_mutex_unlock(&self->lock);
}

static void *run_worker(void *argument)
{
    worker *self = argument;
    const pipeline *plan = self->crew->plan;
    uint64_t turn;
    for (slot *current;
         (current = claim_slot(self)) && take_job(self->crew, &current->job, &turn);) {
        plan->work(plan->context, &self->rules, &current->job);
        finish_job(self->crew, current, turn);
    }
    return NULL;
}

static void free_worker(worker *self)
{
    implementation_close(&self->rules);
    for (int i = 0; i < JOBS_EACH; i++) {
        job *used = &self->slots[i].job;
        flipdrop_batch_free(used->read);
        buffer *buffers[] = {&used->cases, &used->answers, &used->output, &used->messages,
                             &used->advice};
        for (size_t k = 0; k < sizeof buffers / sizeof(buffer *); k++)
            buffer_free(buffers[k]);
    }
}

static int thread_count(const pipeline *plan)
{
    int threads = plan->options.threads > 0 ? plan->options.threads : processor_count();
    return threads < plan->most_threads ? threads : plan->most_threads;
}

void pipeline_run(const pipeline *plan)
{
    const char *backend = plan->options.backend ? plan->options.backend : "auto";
    int count = thread_count(plan), started = 1;
    crew team = {.plan = plan,
                 .taking = PTHREAD_MUTEX_INITIALIZER,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .slot_freed = PTHREAD_COND_INITIALIZER,
                 .ring_size = (size_t)count * JOBS_EACH};
    team.finished = allocate(team.ring_size, sizeof(slot *));
    worker *workers = allocate((size_t)count, sizeof *workers);
    for (int i = 0; i < count; i++)
        workers[i] = (worker){.crew = &team, .rules = open_backend(backend, 1)};
    if (plan->header)
        write_output(plan->header, strlen(plan->header));

    /* If the system allows fewer threads, those that it does allow do all the work. */
    while (started < count &&
           pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]) == 0)
        started++;
    run_worker(&workers[0]);
    for (int i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);

    for (int i = 0; i < count; i++)
        free_worker(&workers[i]);
    free(workers);
    free(team.finished);
}

bool take_numbers(numbers *self, job *next)
{
    /* Random games come in aligned groups, so jobs start at multiples of the step. */
    uint64_t left = self->end - self->next, count = self->step - self->next % self->step;
    next->first = self->next;
    next->count = (size_t)(left < count ? left : count);
    self->next += next->count;
    return next->count > 0;
}
