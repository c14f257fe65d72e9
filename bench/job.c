#include "job.h"

#include "contenders.h"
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
    cases.mover = aligned(cases.mover, cases.count * sizeof *cases.mover);
    cases.opponent = aligned(cases.opponent, cases.count * sizeof *cases.opponent);
    cases.squares = aligned(cases.squares, cases.count * sizeof *cases.squares);
    cases.games = aligned(cases.games, cases.count * sizeof *cases.games);
    cases.results = aligned(cases.results, cases.count * sizeof *cases.results);
    return task_new(work, cases);
}

static job *job_new(recipe wanted)
{
    job *self = allocate(1, sizeof *self);
    batch all = workload_cases(wanted.workload, wanted.amount, wanted.seed);
    self->recipe = wanted;
    self->calls = (all.count + wanted.batch - 1) / wanted.batch;
    self->tasks = allocate(self->calls, sizeof *self->tasks);
    if (self->calls == 1) {
        self->tasks[0] = aligned_task(wanted.workload, all);
        return self;
    }
    for (size_t call = 0; call < self->calls; call++) {
        size_t start = call * wanted.batch;
        size_t count = all.count - start < wanted.batch ? all.count - start : wanted.batch;
        self->tasks[call] = aligned_task(wanted.workload, batch_slice(&all, start, count));
    }
    batch_free(&all);
    return self;
}

static bool same_recipe(const recipe *left, const recipe *right)
{
    return left->workload == right->workload && left->amount.count == right->amount.count &&
           left->amount.depth == right->amount.depth && left->amount.side == right->amount.side &&
           left->batch == right->batch && left->seed == right->seed;
}

job *job_from_shelf(job **shelf, recipe wanted)
{
    while (*shelf && !same_recipe(&(*shelf)->recipe, &wanted))
        shelf = &(*shelf)->next;
    if (!*shelf)
        *shelf = job_new(wanted);
    return *shelf;
}

void shelf_clear(job **shelf)
{
    while (*shelf) {
        job *self = *shelf;
        *shelf = self->next;
        job_free_answers(self, self->expected);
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

uint64_t job_digest(const job *self)
{
    uint64_t digest = 0;
    for (size_t call = 0; call < self->calls; call++)
        digest = joined(digest, batch_digest(&self->tasks[call].cases));
    return digest;
}

uint64_t job_bytes(const job *self)
{
    uint64_t bytes = 0;
    for (size_t call = 0; call < self->calls; call++)
        bytes += task_bytes(&self->tasks[call]);
    return bytes;
}

answer *job_new_answers(const job *self)
{
    answer *answers = allocate(self->calls, sizeof *answers);
    for (answer *each = answers; each < answers + self->calls; each++) {
        *each = answer_new(&self->tasks[each - answers].cases, JUDGE_JUNK);
        for (int i = 0; i < MAX_OUTPUTS && each->operation->outputs[i].name; i++)
            each->values[i] = aligned(each->values[i],
                                      each->count * value_bytes(each->operation->outputs[i].kind));
    }
    return answers;
}

flipdrop_error job_run(const job *self, const implementation *rules, answer *answers)
{
    flipdrop_error error = FLIPDROP_OK;
    for (size_t call = 0; call < self->calls && !error; call++)
        error = task_run(self->recipe.workload, rules, &self->tasks[call], &answers[call]);
    return error;
}

answer *job_judged_answers(const job *self, const implementation *judge)
{
    answer *answers = job_new_answers(self);
    for (size_t call = 0; call < self->calls; call++) {
        const batch *cases = &self->tasks[call].cases;
        fail_on_error(cases->operation->run(judge, cases, &answers[call]));
    }
    return answers;
}

const answer *job_expected(job *self)
{
    if (!self->expected) {
        implementation reference = contender_open(REFERENCE, 1);
        self->expected = job_judged_answers(self, &reference);
        implementation_close(&reference);
    }
    return self->expected;
}

uint64_t job_items(const job *self, const answer *answers)
{
    uint64_t items = 0;
    for (size_t call = 0; call < self->calls; call++)
        items += task_items(&self->tasks[call], &answers[call]);
    return items;
}

uint64_t job_answers_digest(const job *self, const answer *answers)
{
    uint64_t digest = 0;
    for (size_t call = 0; call < self->calls; call++)
        digest = joined(digest, answer_digest(&answers[call]));
    return digest;
}

void job_free_answers(const job *self, answer *answers)
{
    for (size_t call = 0; answers && call < self->calls; call++)
        answer_free(&answers[call]);
    free(answers);
}
