#include "task_set.h"

#include "ops/candidate/load.h"
#include "program/child.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, LEAST_ALIGNED_BYTES = 1024, JUDGE_JUNK = 0x5a };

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

static task_set *task_set_new(recipe wanted)
{
    task_set *self = allocate(1, sizeof *self);
    batch all = workload_cases(wanted.workload, wanted.amount, wanted.seed);
    self->recipe = wanted;
    self->calls = (all.count + wanted.call_length - 1) / wanted.call_length;
    self->tasks = allocate(self->calls, sizeof *self->tasks);
    if (self->calls == 1) {
        self->tasks[0] = aligned_task(wanted.workload, all);
        return self;
    }
    for (size_t call = 0; call < self->calls; call++) {
        size_t start = call * wanted.call_length;
        size_t count =
            all.count - start < wanted.call_length ? all.count - start : wanted.call_length;
        self->tasks[call] = aligned_task(wanted.workload, batch_slice(&all, start, count));
    }
    batch_free(&all);
    return self;
}

static bool same_recipe(const recipe *left, const recipe *right)
{
    return left->workload == right->workload && left->amount.count == right->amount.count &&
           left->amount.scale == right->amount.scale && left->call_length == right->call_length &&
           left->seed == right->seed;
}

task_set *task_set_from_shelf(task_set **shelf, recipe wanted)
{
    while (*shelf && !same_recipe(&(*shelf)->recipe, &wanted))
        shelf = &(*shelf)->next;
    if (!*shelf)
        *shelf = task_set_new(wanted);
    return *shelf;
}

void shelf_clear(task_set **shelf)
{
    while (*shelf) {
        task_set *self = *shelf;
        *shelf = self->next;
        task_set_free_answers(self, self->expected);
        for (size_t call = 0; call < self->calls; call++)
            task_free(&self->tasks[call]);
        free(self->tasks);
        free(self);
    }
}

static uint64_t joined(uint64_t digest, uint64_t next)
{
    return digest * 0x9e3779b97f4a7c15 + next;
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

answer *task_set_new_answers(const task_set *self)
{
    answer *answers = allocate(self->calls, sizeof *answers);
    for (answer *each = answers; each < answers + self->calls; each++) {
        *each = answer_new(&self->tasks[each - answers].cases, JUDGE_JUNK);
        EACH_OUTPUT (i, each->operation)
            each->values[i] =
                aligned(each->values[i], each->count * each->operation->outputs[i].type->bytes);
    }
    return answers;
}

flipdrop_error task_set_run(const task_set *self, const implementation *rules, answer *answers)
{
    const route *way = self->recipe.workload->route;
    bound_call plain = call_of(rules, answers->operation);
    flipdrop_error error = FLIPDROP_OK;
    for (size_t i = 0; i < self->calls && !error; i++)
        error = way ? way->run(rules, &self->tasks[i], &answers[i])
                    : run_call(plain, &self->tasks[i].cases, &answers[i]);
    return error;
}

static const task_set *watched;

static uint64_t sign_of_life(const void *answers)
{
    return task_set_answers_digest(watched, answers) + candidate_calls;
}

void task_set_watch(const task_set *self, const answer *answers)
{
    if (self)
        watched = self;
    if (candidate_label())
        probe_progress(self ? sign_of_life : NULL, answers);
}

answer *task_set_judged_answers(const task_set *self, const implementation *judge)
{
    answer *answers = task_set_new_answers(self);
    task_set_watch(self, answers);
    for (size_t i = 0; i < self->calls; i++)
        fail_on_error(run_operation(judge, &self->tasks[i].cases, &answers[i]));
    task_set_watch(NULL, NULL);
    return answers;
}

const answer *task_set_expected(task_set *self)
{
    if (!self->expected)
        self->expected = task_set_judged_answers(self, &reference);
    return self->expected;
}

uint64_t task_set_items(const task_set *self, const answer *answers)
{
    uint64_t items = 0;
    for (size_t call = 0; call < self->calls; call++)
        items += answers->operation->is_summed ? *(uint64_t *)answers[call].values[0]
                                               : answers[call].count;
    return items;
}

uint64_t task_set_answers_digest(const task_set *self, const answer *answers)
{
    uint64_t digest = 0;
    for (size_t call = 0; call < self->calls; call++)
        digest = joined(digest, answer_digest(&answers[call]));
    return digest;
}

void task_set_free_answers(const task_set *self, answer *answers)
{
    for (size_t call = 0; answers && call < self->calls; call++)
        answer_free(&answers[call]);
    free(answers);
}
