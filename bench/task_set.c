#include "task_set.h"

#include "ops/candidate/load.h"
#include "program/child.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, LEAST_ALIGNED_BYTES = 1024, JUNK = 0xa5, JUDGE_JUNK = 0x5a };

/* Moves a long array to the start of a cache line. Where malloc puts it depends on
 * all that came before, and loads that straddle lines would pass for a regression. */
static void *aligned(void *array, size_t bytes)
{
    void *moved;
    if (!array || bytes < LEAST_ALIGNED_BYTES || posix_memalign(&moved, CACHE_LINE, bytes) != 0)
        return array;
    memcpy(moved, array, bytes);
    free(array);
    return moved;
}

static task aligned_task(const workload *work, batch cases)
{
    EACH_COLUMN (column, &cases)
        cases.columns[column] = aligned(
            cases.columns[column], cases.count * cases.operation->input->columns[column]->bytes);
    return task_new(work, cases);
}

/* Call `index` of `calls` on a batch whose one case draws many values. */
static batch share_of_values(const batch *all, size_t index, size_t calls)
{
    batch share = batch_slice(all, 0, 1);
    share.options[EACH] /= calls;
    share.first += index * share.options[EACH];
    return share;
}

task_set task_set_new(recipe wanted)
{
    batch all = workload_cases(wanted.workload, wanted.amount, wanted.seed);
    size_t parts = wanted.parts, most = (all.count + parts - 1) / parts;
    size_t length = wanted.call_length < most ? wanted.call_length : most;
    if (length == 0)
        fail("%s has no case to time", wanted.workload->name);
    bool shares_values = all.count == 1 && all.operation->draws_values && parts > 1;
    task_set self = {wanted.workload->route,
                     .calls = shares_values ? parts : (all.count + length - 1) / length};
    self.parts = parts < self.calls ? parts : self.calls;
    self.tasks = allocate(self.calls, sizeof *self.tasks);
    if (self.calls == 1) {
        self.tasks[0] = aligned_task(wanted.workload, all);
        return self;
    }
    for (size_t call = 0; call < self.calls; call++) {
        size_t start = call * length,
               count = all.count - start < length ? all.count - start : length;
        batch cases = shares_values ? share_of_values(&all, call, self.calls)
                                    : batch_slice(&all, start, count);
        self.tasks[call] = aligned_task(wanted.workload, cases);
    }
    batch_free(&all);
    return self;
}

void task_set_free(task_set *self)
{
    for (size_t call = 0; call < self->calls; call++)
        task_free(&self->tasks[call]);
    free(self->tasks);
}

uint64_t task_set_digest(const task_set *self)
{
    uint64_t digest = 0;
    for (size_t call = 0; call < self->calls; call++)
        digest = joined(digest, batch_digest(&self->tasks[call].cases));
    return digest;
}

uint64_t task_set_bytes(const task_set *self)
{
    uint64_t bytes = 0;
    for (size_t call = 0; call < self->calls; call++)
        bytes += task_bytes(&self->tasks[call]);
    return bytes;
}

static size_t output_bytes(const answer *self, int output)
{
    return self->count * self->operation->outputs[output].type->bytes;
}

typedef struct answer_span {
    answer *start, *end;
} answer_span;

static uint64_t bytes_digest(answer_span span)
{
    uint64_t digest = 0;
    for (const answer *each = span.start; each < span.end; each++)
        EACH_OUTPUT (i, each->operation)
            digest = quick_digest(digest, each->values[i], output_bytes(each, i));
    return digest;
}

static uint64_t sign_of_life(const void *span)
{
    return (span ? bytes_digest(*(const answer_span *)span) : 0) + candidate_calls;
}

/* A candidate is not hung while it fills in these answers, or answers our drivers. */
static void watch_candidate(const answer_span *span)
{
    if (candidate_label())
        probe_progress(sign_of_life, span);
}

task_runner task_runner_new(const task_set *set, const implementation *rules, bool is_judge)
{
    answer *answers = allocate(set->calls, sizeof *answers);
    for (answer *each = answers; each < answers + set->calls; each++) {
        *each = answer_new(&set->tasks[each - answers].cases, JUNK);
        EACH_OUTPUT (i, each->operation)
            each->values[i] = aligned(each->values[i], output_bytes(each, i));
    }
    watch_candidate(NULL);
    const route *way = is_judge ? NULL : set->route;
    bound_call call = way && way->set_up ? way->set_up(rules, &set->tasks->cases)
                                         : call_of(rules, answers->operation);
    return (task_runner){set, rules, way, call, is_judge ? JUDGE_JUNK : JUNK, answers};
}

flipdrop_error task_runner_run(task_runner *self, size_t part, stopwatch *watch, pass *result,
                               uint64_t *items)
{
    const task_set *set = self->set;
    size_t start = part * set->calls / set->parts, end = (part + 1) * set->calls / set->parts;
    answer_span span = {self->answers + start, self->answers + end};
    const route *way = self->route && self->route->run ? self->route : NULL;
    /* So that an answer left from before cannot pass. */
    for (answer *each = span.start; each < span.end; each++)
        answer_fill(each, self->junk);

    flipdrop_error error = FLIPDROP_OK;
    watch_candidate(&span);
    stopwatch_start(watch);
    for (size_t i = start; i < end && !error; i++)
        error = way ? way->run(self->rules, &set->tasks[i], &self->answers[i])
                    : run_call(self->call, &set->tasks[i].cases, &self->answers[i]);
    stopwatch_stop(watch);
    watch_candidate(NULL);

    bool is_as_before = pass_is_as_before(result, bytes_digest(span));
    for (const answer *each = span.start; each < span.end; each++) {
        *items += each->operation->is_summed ? *(uint64_t *)each->values[0] : each->count;
        if (!is_as_before)
            result->answers.unnamed = joined(result->answers.unnamed, answer_digest(each));
    }
    return error;
}

void task_runner_free(task_runner *self)
{
    if (self->route && self->route->tear_down)
        self->route->tear_down(self->call.context);
    for (size_t call = 0; self->set && call < self->set->calls; call++)
        answer_free(&self->answers[call]);
    free(self->answers);
}
