#include "measure.h"

#include "bench/workloads/ceiling.h"
#include "ops/candidate/load.h"
#include "program/child.h"
#include "program/program.h"
#include "program/supervisor.h"
#include "sampler.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SAMPLES = 5, WANTED_SAMPLES = 40, HANG_SECONDS = 20 };

#define LEAST_SAMPLE_SECONDS 0.0005
/* Far below a hang, since passes after the first change no answer and so show no progress. */
#define MOST_SAMPLE_SECONDS 1.0

/* A benchmark while it is being timed. */
typedef struct runner {
    benchmark *planned;
    sampler sampler;
    const answer *expected;
    answer *own_expected; /* where the reference is not the judge */
    uint64_t items, repeats;
} runner;

static double hang_seconds(void)
{
    return candidate_label() ? HANG_SECONDS : 0;
}

static runner runner_new(benchmark *planned, task_set **shelf)
{
    runner self = {.planned = planned, .sampler = sampler_new(planned, shelf), .repeats = 1};
    task_set *timed = self.sampler.set, *whole = task_set_from_shelf(shelf, planned->whole);

    if (strcmp(planned->backend, CEILING) == 0)
        self.own_expected = task_set_judged_answers(timed, &ceiling_judge);
    /* A pair's reference is the user's code. */
    name_suspect(planned->name, "while its reference was run", hang_seconds());
    self.expected = self.own_expected ? self.own_expected : task_set_expected(timed);
    self.items = task_set_items(timed, self.expected);

    planned->figures.bytes_per_item = (double)task_set_bytes(timed) / (double)self.items;
    planned->figures.input_digest = task_set_digest(whole);
    planned->figures.output_digest = task_set_answers_digest(whole, task_set_expected(whole));
    clear_suspect();
    planned->standing = TIMED;
    return self;
}

static void runner_free(runner *self)
{
    task_set_free_answers(self->sampler.set, self->own_expected);
    sampler_free(&self->sampler);
}

/* Takes a sample. If it is not right, marks the benchmark as wrong for good. */
static bool take_checked(runner *self, sample *taken)
{
    benchmark *planned = self->planned;
    if (planned->standing == WRONG)
        return false;
    name_suspect(planned->name, "while it was being timed", hang_seconds());
    task_set_watch(self->sampler.set, self->sampler.answers);
    *taken = take_sample(&self->sampler, self->repeats);
    task_set_watch(NULL, NULL);
    clear_suspect();
    if (taken->error == FLIPDROP_ERROR_MEMORY)
        fail_on_error(taken->error);
    if (taken->error)
        snprintf(planned->reason, sizeof planned->reason, "it refused a valid input: %s",
                 flipdrop_error_text(taken->error));

    size_t before = 0;
    for (size_t call = 0; call < self->sampler.set->calls && !*planned->reason; call++) {
        const answer *expected = &self->expected[call];
        size_t at = answer_first_difference(expected, &self->sampler.answers[call], 0);
        if (at < expected->count)
            snprintf(planned->reason, sizeof planned->reason,
                     "its answer %zu differs from the reference's", before + at + 1);
        before += expected->count;
    }
    if (*planned->reason)
        planned->standing = WRONG;
    return planned->standing != WRONG;
}

/* The first run pays for page faults and a cold cache, so the second is believed. */
static void warm_up_and_calibrate(runner *self, double sample_seconds)
{
    sample cold, warm;
    if (!take_checked(self, &cold))
        return;
    if (cold.time > 1e9 * MOST_SAMPLE_SECONDS)
        fprintf(stderr, "%s is slow: its %d samples will take about %.0f s.\n", self->planned->name,
                LEAST_SAMPLES, LEAST_SAMPLES * cold.time / 1e9);
    else if (take_checked(self, &warm))
        self->repeats = 1 + (uint64_t)(sample_seconds * 1e9 / (warm.time + 1));
}

static void add_sample(runner *self)
{
    sample taken;
    if (!take_checked(self, &taken))
        return;
    figures *kept = &self->planned->figures;
    uint64_t items = self->items * self->repeats;
    kept->samples[kept->sample_count] = taken.time / (double)items;
    kept->wall[kept->sample_count] = taken.wall / (double)items;
    kept->cpu[kept->sample_count] = taken.cpu / (double)items;
    kept->sample_count++;
    kept->items += items;
}

/* A round samples each runner once, so a slow spell of the machine falls on all alike. */
static void run_rounds(runner *runners, size_t count, double seconds)
{
    double end = wall_seconds() + seconds;
    double sample_seconds = seconds / (double)count / WANTED_SAMPLES;
    if (sample_seconds < LEAST_SAMPLE_SECONDS)
        sample_seconds = LEAST_SAMPLE_SECONDS;
    if (sample_seconds > MOST_SAMPLE_SECONDS)
        sample_seconds = MOST_SAMPLE_SECONDS;
    for (size_t i = 0; i < count; i++)
        warm_up_and_calibrate(&runners[i], sample_seconds);

    for (size_t round = 0; round < MAX_SAMPLES; round++) {
        if (round >= LEAST_SAMPLES && (wall_seconds() >= end || stop_signal()))
            break;
        /* Back and forth, so that none always follows the same neighbour. */
        for (size_t i = 0; i < count; i++)
            add_sample(&runners[round % 2 ? count - 1 - i : i]);
    }
}

void measure_group(plan group, double deadline, double share)
{
    task_set *shelf = NULL;
    runner *runners = allocate(group.count, sizeof *runners);
    size_t count = 0;
    for (size_t i = 0; i < group.count; i++)
        if (group.benchmarks[i].standing == TO_BE_TIMED)
            runners[count++] = runner_new(&group.benchmarks[i], &shelf);

    if (count > 0)
        run_rounds(runners, count, (deadline - wall_seconds()) * share);

    for (size_t i = 0; i < count; i++)
        runner_free(&runners[i]);
    free(runners);
    shelf_clear(&shelf);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(const double *values, size_t count, double fraction)
{
    double sorted[MAX_SAMPLES];
    memcpy(sorted, values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    double place = fraction * (double)(count - 1);
    size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

double median_time(const figures *self)
{
    return quantile(self->samples, self->sample_count, 0.5);
}

double spread(const figures *self)
{
    double range = quantile(self->samples, self->sample_count, 0.75) -
                   quantile(self->samples, self->sample_count, 0.25);
    return range / 2 / median_time(self);
}
