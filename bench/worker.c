#include "worker.h"

#include "json.h"
#include "program/program.h"
#include "sampler.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct worker {
    plan all;
    FILE *replies;
    task_set *shelf;
    sampler sampler; /* its task set is NULL until a benchmark is prepared */
} worker;

static void end_reply(worker *self)
{
    fputs("}\n", self->replies);
    if (fflush(self->replies) != 0)
        fail("standard output: %s", strerror(errno));
}

static void greet(worker *self, uint64_t seed)
{
    FILE *replies = self->replies;
    fprintf(replies, "{\"format\": \"flipdrop-worker\", \"format_version\": %d, ", WORKER_PROTOCOL);
    json_context(replies, seed);
    fputs(", \"benchmarks\": [", replies);
    const char *separator = "";
    for (size_t i = 0; i < self->all.count; i++) {
        if (self->all.benchmarks[i].standing != TO_BE_TIMED)
            continue;
        fprintf(replies, "%s{", separator);
        json_identity(replies, &self->all.benchmarks[i]);
        fputc('}', replies);
        separator = ", ";
    }
    fputs("], ", replies);
    json_reasons(replies, "skipped", self->all, SKIPPED);
    end_reply(self);
}

static const benchmark *benchmark_named(plan all, const char *name)
{
    for (size_t i = 0; i < all.count; i++)
        if (all.benchmarks[i].standing == TO_BE_TIMED && strcmp(all.benchmarks[i].name, name) == 0)
            return &all.benchmarks[i];
    fail("the worker has no benchmark '%s'", name);
}

static void prepare(worker *self, const char *name)
{
    const benchmark *wanted = benchmark_named(self->all, name);
    if (self->sampler.set) {
        sampler_free(&self->sampler);
        if (self->sampler.set->recipe.workload != wanted->timed.workload)
            shelf_clear(&self->shelf);
    }
    self->sampler = sampler_new(wanted, &self->shelf);
    fputc('{', self->replies);
    json_digest(self->replies, "input_digest", task_set_digest(self->sampler.set));
    end_reply(self);
}

static void run(worker *self, uint64_t repeats)
{
    sampler *current = &self->sampler;
    if (!current->set)
        fail("the worker was asked to run before it had prepared");
    sample taken = take_sample(current, repeats);
    fail_on_error(taken.error);
    fprintf(self->replies, "{\"time\": %.0f, \"items\": %" PRIu64 ", ", taken.time,
            repeats * task_set_items(current->set, current->answers));
    json_digest(self->replies, "output_digest",
                task_set_answers_digest(current->set, current->answers));
    end_reply(self);
}

void worker_serve(plan all, uint64_t seed)
{
    worker self = {.all = all, .replies = results_stream()};
    greet(&self, seed);
    for (char request[256]; fgets(request, sizeof request, stdin);) {
        request[strcspn(request, "\n")] = '\0';
        if (strncmp(request, "prepare ", strlen("prepare ")) == 0)
            prepare(&self, request + strlen("prepare "));
        else if (strncmp(request, "run ", strlen("run ")) == 0)
            run(&self, parse_number("run", request + strlen("run "), 1, UINT32_MAX));
        else
            fail("the worker does not know the request '%s'", request);
    }
    if (self.sampler.set)
        sampler_free(&self.sampler);
    shelf_clear(&self.shelf);
}
