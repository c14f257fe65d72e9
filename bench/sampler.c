#include "sampler.h"

#include "contenders.h"
#include "program/child.h"
#include "program/program.h"

#include <stdlib.h>
#include <sys/resource.h>

struct shelf {
    recipe recipe;
    task_set set;
    sampler *judge; /* once someone has asked for right answers */
    shelf *next;
};

static bool same_recipe(const recipe *left, const recipe *right)
{
    return left->workload == right->workload && left->amount.count == right->amount.count &&
           left->amount.scale == right->amount.scale && left->call_length == right->call_length &&
           left->seed == right->seed && left->judge == right->judge &&
           left->is_fresh == right->is_fresh && left->parts == right->parts;
}

static shelf *shelved(shelf **list, recipe wanted)
{
    while (*list && !same_recipe(&(*list)->recipe, &wanted))
        list = &(*list)->next;
    if (!*list) {
        *list = allocate(1, sizeof **list);
        (*list)->recipe = wanted;
        if (!wanted.is_fresh)
            (*list)->set = task_set_new(wanted);
    }
    return *list;
}

void shelf_clear(shelf **list)
{
    while (*list) {
        shelf *self = *list;
        *list = self->next;
        sampler_free(self->judge);
        task_set_free(&self->set);
        free(self);
    }
}

typedef enum role { TIMED_AT_LENGTH, TIMED_BRIEFLY, JUDGE } role;

static sampler *open_sampler(shelf *input, implementation rules, int threads, role use)
{
    sampler *self = allocate(1, sizeof *self);
    *self = (sampler){input, rules, .threads = threads};
    if (input->recipe.is_fresh)
        self->stream = stream_new(input->recipe, &self->rules, use == TIMED_AT_LENGTH);
    else
        self->runner = task_runner_new(&input->set, &self->rules, use == JUDGE);
    self->lap = self->stream ? stream_lap(self->stream) : input->set.parts;
    self->passes = allocate(self->lap, sizeof *self->passes);
    return self;
}

sampler *sampler_new(const benchmark *planned, shelf **list, bool is_brief)
{
    implementation rules = contender_open(planned->backend, planned->threads);
    return open_sampler(shelved(list, planned->timed), rules, planned->threads,
                        is_brief ? TIMED_BRIEFLY : TIMED_AT_LENGTH);
}

void sampler_free(sampler *self)
{
    if (!self)
        return;
    if (self->stream)
        stream_free(self->stream);
    task_runner_free(&self->runner);
    implementation_close(&self->rules);
    free(self->passes);
    free(self);
}

uint64_t sampler_input_digest(const sampler *self)
{
    return self->stream ? stream_digest(self->stream) : task_set_digest(&self->input->set);
}

uint64_t sampler_bytes(const sampler *self)
{
    return task_set_bytes(&self->input->set);
}

static flipdrop_error run_pass(sampler *self, size_t number, stopwatch *watch, uint64_t *items)
{
    note_progress();
    if (!self->stream)
        return task_runner_run(&self->runner, number, watch, &self->passes[number], items);
    *items += self->input->recipe.amount.count;
    return stream_run(self->stream, number, watch, &self->passes[number]);
}

/* Like answers to a fixed input count once, so its digest does not depend on the repeats. */
static void add_answers(digests *all, const digests *next, size_t lap)
{
    if (lap > 1 || all->unnamed != next->unnamed)
        digests_join(all, next);
}

static long waits_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static void run_passes(sampler *self, uint64_t count, stopwatch *watch, sample *taken)
{
    taken->items = 0;
    for (uint64_t i = 0; i < count && !taken->error; i++) {
        size_t number = self->passes_run++ % self->lap;
        taken->error = run_pass(self, number, watch, &taken->items);
        add_answers(&taken->answers, &self->passes[number].answers, self->lap);
    }
}

sample take_sample(sampler *self, uint64_t repeats)
{
    sample taken = {.first_pass = self->passes_run};
    /* Passes this short would feel that others have had the cache since the last sample. */
    run_passes(self, repeats > 1, &(stopwatch){0}, &taken);

    stopwatch timed = {0}, whole = {0};
    long waits = waits_so_far();
    stopwatch_start(&whole);
    run_passes(self, repeats, &timed, &taken);
    stopwatch_stop(&whole);

    /* Leaving out other processes' turns would leave out a sleep too, or a wait for a thread. */
    bool by_wall = self->threads > 1 || waits_so_far() != waits;
    taken.wall = (double)timed.wall;
    taken.cpu = (double)timed.cpu;
    taken.time = (double)(by_wall ? timed.wall : timed.own);
    taken.overhead = whole.own > timed.own ? (double)(whole.own - timed.own) : 0;
    taken.end_pass = self->passes_run;
    return taken;
}

static const digests *right_answers(shelf *input, size_t number)
{
    if (!input->judge)
        input->judge = open_sampler(input, *input->recipe.judge, 1, JUDGE);
    if (!input->judge->passes[number].is_known)
        fail_on_error(run_pass(input->judge, number, &(stopwatch){0}, &(uint64_t){0}));
    return &input->judge->passes[number].answers;
}

digests expected_answers(const sampler *self, const sample *taken)
{
    digests all = {0};
    for (uint64_t number = taken->first_pass; number < taken->end_pass; number++)
        add_answers(&all, right_answers(self->input, number % self->lap), self->lap);
    return all;
}

void sign_recipe(shelf **list, recipe wanted, uint64_t *input, uint64_t *output)
{
    shelf *found = shelved(list, wanted);
    *output = digests_sum(right_answers(found, 0));
    *input = sampler_input_digest(found->judge);
}
