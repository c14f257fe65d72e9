#include "bench/workloads/workload.h"

#include "bench/workloads/declared.h"
#include "ops/candidate/line.h"
#include "ops/candidate/manifest.h"
#include "ops/registry.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

extern const workload othello_workloads[], blocks_workloads[];

static const workload *declared_workloads(void)
{
    static workload *all;
    static size_t count;
    if (all)
        return all;
    const operation *op;
    for (size_t i = 0; (op = declared_operation_at(i)); i++) {
        APPEND(all, count, first_line(op)->pair ? pair_workload(op) : perft_workload(op));
        if (first_line(op)->game)
            APPEND(all, count, playout_workload(op));
    }
    APPEND(all, count, (workload){0});
    return all;
}

const workload *workload_at(size_t index)
{
    const workload *const games[] = {othello_workloads, blocks_workloads, declared_workloads()};
    for (size_t game = 0; game < LENGTH(games); game++)
        for (const workload *each = games[game]; each->name; each++)
            if (index-- == 0)
                return each;
    return NULL;
}

const operation *workload_operation(const workload *self)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(self->name, ":"), self->name);
    return operation_named(name);
}

batch workload_cases(const workload *self, extent amount, uint64_t seed)
{
    if (self->given)
        return batch_slice(self->given, 0, amount.count);
    batch cases = batch_new(workload_operation(self), amount.count);
    self->generate(self, amount.scale, seed, &cases);
    return cases;
}

void shuffle_cases(batch *cases)
{
    /* POSIX fixes this generator, so the order is the same everywhere. */
    unsigned short state[3] = {1, 2, 3};
    batch held = batch_like(cases, 1);
    for (size_t i = 1; i < cases->count; i++) {
        size_t j = (size_t)nrand48(state) % (i + 1);
        if (j == i)
            continue;
        copy_case(&held, 0, cases, i);
        copy_case(cases, i, cases, j);
        copy_case(cases, j, &held, 0);
    }
    batch_free(&held);
}

task task_new(const workload *work, batch cases)
{
    task self = {.cases = cases};
    if (work->route && work->route->write) {
        FILE *file = open_memstream(&self.text, &self.text_bytes);
        if (!file)
            fail_on_error(FLIPDROP_ERROR_MEMORY);
        work->route->write(&cases, file);
        if (fclose(file) != 0)
            fail_on_error(FLIPDROP_ERROR_MEMORY);
    }
    return self;
}

void task_free(task *self)
{
    batch_free(&self->cases);
    free(self->text);
}

uint64_t task_bytes(const task *self)
{
    return self->text ? self->text_bytes : batch_owned_bytes(&self->cases);
}
