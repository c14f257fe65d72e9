#include "measure.h"

#include "ops/candidate/load.h"
#include "program/child.h"
#include "program/program.h"
#include "program/supervisor.h"
#include "sampler.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SAMPLES = 5, WANTED_SAMPLES = 40, HANG_SECONDS = 20 };

#define LEAST_SAMPLE_SECONDS 0.0005
#define MOST_SAMPLE_SECONDS 1.0

/* A benchmark while it is being timed. */
typedef struct runner {
    benchmark *planned;
    sampler *sampler;
    double (*clock)(void);
    double sample_seconds;
    uint64_t repeats;
} runner;

static double hang_seconds(void)
{
    return candidate_label() ? HANG_SECONDS : 0;
}

static runner runner_new(benchmark *planned, shelf **inputs, time_limit limit)
{
    figures *kept = &planned->figures;
    /* A pair's draws and its reference are the user's code. */
    name_suspect(planned->name, "while its reference was run", hang_seconds());
    runner self = {planned, sampler_new(planned, inputs, false), limit.clock, .repeats = 1};
    sign_recipe(inputs, planned->whole, &kept->input_digest, &kept->output_digest);
    clear_suspect();
    if (self.sampler->stream)
        kept->empty_loop = stream_empty_time(self.sampler->stream);
    planned->standing = TIMED;
    return self;
}

/* Takes a sample. If it is not right, marks the benchmark as wrong for good. */
static bool take_checked(runner *self, sample *taken)
{
    benchmark *planned = self->planned;
    if (planned->standing == WRONG)
        return false;
    double start = self->clock();
    name_suspect(planned->name, "while it was being timed", hang_seconds());
    *taken = take_sample(self->sampler, self->repeats);
    name_suspect(planned->name, "while its reference was run", hang_seconds());
    digests expected = expected_answers(self->sampler, taken);
    clear_suspect();

    /* Checking counts too, and gets cheaper once a fresh input has gone round. */
    double each = (self->clock() - start) / (double)(taken->end_pass - taken->first_pass);
    self->repeats = 1 + (uint64_t)(self->sample_seconds / (each + 1e-9));

    if (taken->error == FLIPDROP_ERROR_MEMORY)
        fail_on_error(taken->error);
    if (taken->error)
        snprintf(planned->reason, sizeof planned->reason, "it refused a valid input: %s",
                 flipdrop_error_text(taken->error));
    else if (digests_sum(&taken->answers) != digests_sum(&expected))
        snprintf(planned->reason, sizeof planned->reason,
                 "its answers differ from the reference's");
    if (*planned->reason)
        planned->standing = WRONG;
    return planned->standing != WRONG;
}

/* The first run pays for page faults and a cold cache, so a second sets the repeats. */
static void warm_up(runner *self, double sample_seconds)
{
    sample taken;
    if (!take_checked(self, &taken))
        return;
    self->sample_seconds = sample_seconds < LEAST_SAMPLE_SECONDS  ? LEAST_SAMPLE_SECONDS
                           : sample_seconds > MOST_SAMPLE_SECONDS ? MOST_SAMPLE_SECONDS
                                                                  : sample_seconds;
    if (taken.time > 1e9 * MOST_SAMPLE_SECONDS)
        fprintf(stderr, "%s is slow: its %d samples will take about %.0f s.\n", self->planned->name,
                LEAST_SAMPLES, LEAST_SAMPLES * taken.time / 1e9);
    else
        take_checked(self, &taken);
}

static void add_sample(runner *self)
{
    sample taken;
    uint64_t bytes = self->repeats * sampler_bytes(self->sampler);
    if (!take_checked(self, &taken))
        return;
    figures *kept = &self->planned->figures;
    double items = (double)taken.items;
    kept->samples[kept->sample_count] = taken.time / items;
    kept->wall[kept->sample_count] = taken.wall / items;
    kept->cpu[kept->sample_count] = taken.cpu / items;
    kept->sample_count++;
    kept->items += taken.items;
    kept->bytes_per_item = (double)bytes / items;
}

/* Beside the user's code, the reference is there only for scale. */
static double weight_of(const runner *self)
{
    return candidate_label() && strcmp(self->planned->backend, REFERENCE) == 0 ? 0.25 : 1;
}

/* A round samples each runner once, so a slow spell of the machine falls on all alike. */
static void run_rounds(runner *runners, size_t count, double seconds)
{
    double end = runners->clock() + seconds, weights = 0;
    for (size_t i = 0; i < count; i++)
        weights += weight_of(&runners[i]);
    for (size_t i = 0; i < count; i++)
        warm_up(&runners[i], seconds * weight_of(&runners[i]) / weights / WANTED_SAMPLES);

    for (size_t round = 0; round < MAX_SAMPLES; round++) {
        if (round >= LEAST_SAMPLES && (runners->clock() >= end || stop_signal()))
            break;
        /* Back and forth, so that none always follows the same neighbour. */
        for (size_t i = 0; i < count; i++)
            add_sample(&runners[round % 2 ? count - 1 - i : i]);
    }
}

void measure_group(plan group, time_limit limit, double share)
{
    shelf *inputs = NULL;
    runner *runners = allocate(group.count, sizeof *runners);
    size_t count = 0;
    for (size_t i = 0; i < group.count; i++)
        if (group.benchmarks[i].standing == TO_BE_TIMED)
            runners[count++] = runner_new(&group.benchmarks[i], &inputs, limit);

    if (count > 0)
        run_rounds(runners, count, (limit.deadline - limit.clock()) * share);

    for (size_t i = 0; i < count; i++) {
        if (stop_signal() && runners[i].planned->standing == TIMED)
            runners[i].planned->standing = TO_BE_TIMED; /* it was cut short */
        sampler_free(runners[i].sampler);
    }
    free(runners);
    shelf_clear(&inputs);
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
