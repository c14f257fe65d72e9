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
    shelf *inputs;
    benchmark prepared;
    uint64_t streams; /* that have been prepared */
    sampler *sampler; /* NULL until a benchmark is prepared */
    sample last;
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
    fputs(", \"has_expect\": true, \"benchmarks\": [", replies);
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
    sampler_free(self->sampler);
    if (self->prepared.timed.workload != wanted->timed.workload)
        shelf_clear(&self->inputs);
    self->prepared = *wanted;
    /* Two benchmarks may call one function, which must not see the same cases again. */
    if (wanted->timed.is_fresh)
        self->prepared.timed.seed += self->streams++;
    self->sampler = sampler_new(&self->prepared, &self->inputs, true);
    self->last = (sample){0};
    fputc('{', self->replies);
    json_digest(self->replies, "input_digest", sampler_input_digest(self->sampler));
    end_reply(self);
}

static void end_with_answers(worker *self, const digests *answers)
{
    json_digest(self->replies, "output_digest", answers->unnamed);
    fputs(", \"shown\": {", self->replies);
    for (size_t i = 0; i < answers->count; i++)
        fprintf(self->replies, "%s\"%016" PRIx64 "\": \"%016" PRIx64 "\"", i ? ", " : "",
                answers->named[i].name, answers->named[i].value);
    fputc('}', self->replies);
    end_reply(self);
}

static void run(worker *self, uint64_t repeats)
{
    if (!self->sampler)
        fail("the worker was asked to run before it had prepared");
    self->last = take_sample(self->sampler, repeats);
    fail_on_error(self->last.error);
    fprintf(self->replies, "{\"time\": %.0f, \"overhead\": %.0f, \"items\": %" PRIu64 ", ",
            self->last.time, self->last.overhead, self->last.items);
    end_with_answers(self, &self->last.answers);
}

static void expect(worker *self)
{
    if (self->last.end_pass == 0)
        fail("the worker was asked what to expect before it had run");
    digests expected = expected_answers(self->sampler, &self->last);
    fputc('{', self->replies);
    end_with_answers(self, &expected);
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
        else if (strcmp(request, "expect") == 0)
            expect(&self);
        else
            fail("the worker does not know the request '%s'", request);
    }
    sampler_free(self.sampler);
    shelf_clear(&self.inputs);
}
