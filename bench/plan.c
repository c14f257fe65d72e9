#include "plan.h"

#include "bench/workloads/ceiling.h"
#include "contenders.h"
#include "core/processors.h"
#include "ops/candidate/load.h"
#include "ops/candidate/settings.h"
#include "ops/registry.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = 12, THREADED_GROWTH = 8, WORKER_PARTS = 32 };

static recipe recipe_for(const workload *work, extent amount, const implementation *rules,
                         const options *wanted)
{
    size_t usual = work->call_length ? work->call_length : amount.count;
    size_t length = work->varies[AXIS_BATCH] && wanted->batch ? wanted->batch : usual;
    bool is_fresh = work->open_feed && (rules->offers || !work->generate);
    /* A pair of samples cancels the machine's load only if it is short, and the user's code may
     * take long over the whole input. */
    size_t parts = wanted->worker && rules->offers ? WORKER_PARTS : 1;
    return (recipe){work, amount, length, wanted->seed, &reference, is_fresh, parts};
}

/* The Othello workloads changed for a candidate, and not for the engine, when its single forms
 * came to be called one at a time. */
static long version_for(const workload *work, const implementation *rules)
{
    const offer *made = offer_of(rules, workload_operation(work));
    return work->version + (made && work->generate && (made->is_derived || work->open_feed));
}

/* Makes every call a full one, unless the cases are the user's and cannot be added to. */
static recipe in_whole_calls(recipe self)
{
    if (!self.workload->given)
        self.amount.count =
            (self.amount.count + self.call_length - 1) / self.call_length * self.call_length;
    return self;
}

static recipe with_batch_that_fits(recipe self)
{
    if (self.call_length > self.amount.count)
        self.call_length = self.amount.count;
    return self;
}

static const operation *lacked_operation(const workload *work, const implementation *rules)
{
    const operation *op = workload_operation(work);
    if (implements(rules, op) && work->route && work->route->also_needs)
        op = operation_named(work->route->also_needs);
    return implements(rules, op) ? NULL : op;
}

static benchmark plain_benchmark(const workload *work, const implementation *rules,
                                 const options *wanted)
{
    benchmark self = {.backend = rules->name, .version = version_for(work, rules), .axis = AXES};
    snprintf(self.name, sizeof self.name, "%s/%s", work->name, rules->name);
    self.threads = rules->engine ? wanted->threads : 1;
    self.whole = with_batch_that_fits(in_whole_calls(recipe_for(work, work->whole, rules, wanted)));
    self.timed = strcmp(rules->name, REFERENCE) == 0
                     ? with_batch_that_fits(recipe_for(work, work->brief, rules, wanted))
                     : self.whole;
    if (strcmp(rules->name, CEILING) == 0)
        self.timed.judge = &ceiling_judge;

    const operation *lacked = lacked_operation(work, rules);
    if (lacked)
        snprintf(self.reason, sizeof self.reason, "it lacks %s", lacked->name);
    else if (rules->offers && strcmp(rules->name, CEILING) != 0 && work->breaks_promises)
        snprintf(self.reason, sizeof self.reason, "a candidate need not handle this input");
    self.standing = *self.reason ? SKIPPED : TO_BE_TIMED;
    return self;
}

static size_t sweep_values(sweep_axis axis, const workload *work, size_t values[MAX_POINTS])
{
    size_t count = 0;
    if (axis == AXIS_THREADS) {
        size_t most = (size_t)processor_count();
        for (size_t threads = 1; threads < most; threads *= 2)
            values[count++] = threads;
        values[count++] = most;
    } else if (axis == AXIS_BATCH) {
        for (size_t length = 1; length <= work->whole.count && count < MAX_POINTS; length *= 4)
            values[count++] = length;
    } else {
        values[count++] = 5;
        for (size_t side = 10; side <= 50; side += 10)
            values[count++] = side;
    }
    return count;
}

static benchmark sweep_point(benchmark self, sweep_axis axis, size_t value)
{
    const workload *work = self.whole.workload;
    extent amount = work->whole;
    if (axis == AXIS_THREADS) {
        self.threads = (int)value;
        amount.count *= work->given ? 1 : THREADED_GROWTH;
    } else if (axis == AXIS_SIDE) {
        amount.count =
            amount.count * amount.scale * amount.scale / (value * value); /* same bytes */
        amount.scale = (int)value;
    }
    self.whole.amount = amount;
    self.whole.call_length = axis == AXIS_BATCH ? value : amount.count;
    self.timed = self.whole;
    self.axis = axis;
    self.axis_value = value;
    snprintf(self.name, sizeof self.name, "%s/%s/%s:%zu", work->name, self.backend,
             axis_names[axis], value);
    return self;
}

static void add_sweeps(plan *self, benchmark plain, const options *wanted, bool has_threads)
{
    for (sweep_axis axis = 0; axis < AXES; axis++) {
        if (!wanted->sweeps[axis] || !plain.whole.workload->varies[axis] ||
            (axis == AXIS_THREADS && !has_threads))
            continue;
        size_t values[MAX_POINTS];
        size_t count = sweep_values(axis, plain.whole.workload, values);
        for (size_t i = 0; i < count; i++)
            APPEND(self->benchmarks, self->count, sweep_point(plain, axis, values[i]));
    }
}

/* Whether it is all of a build of the user's code, and not one pair's function or a second form. */
static bool is_users_build(const char *name)
{
    for (size_t i = 0; variant_at(i); i++)
        if (strcmp(name, variant_at(i)->name ? variant_at(i)->name : "candidate") == 0)
            return true;
    return false;
}

static void add_workload(plan *self, const workload *work, const options *wanted)
{
    const char **names = contenders_chosen(wanted);
    for (size_t i = 0; names[i]; i++) {
        bool is_ceiling = strcmp(names[i], CEILING) == 0;
        if (is_ceiling && !work->has_ceiling)
            continue;
        implementation rules = contender_open(names[i], 1);
        benchmark plain = plain_benchmark(work, &rules, wanted);
        /* A skipped row is shown for a backend or a whole candidate, but not for a pair's
         * function or a second form, which are meant to lack most operations. */
        bool is_whole = !rules.offers || is_users_build(rules.name);
        if (plain.standing == TO_BE_TIMED || (is_whole && workload_operation(work)->on_engine))
            APPEND(self->benchmarks, self->count, plain);
        if (plain.standing == TO_BE_TIMED && !is_ceiling && strcmp(names[i], REFERENCE) != 0)
            add_sweeps(self, plain, wanted, rules.engine);
        implementation_close(&rules);
    }
    free(names);

    const char *name;
    for (size_t i = 0; !wanted->worker && (name = candidate_setting("skipped", i)); i++) {
        benchmark unrun = {.backend = name,
                           .whole.workload = work,
                           .standing = SKIPPED,
                           .reason = "this processor cannot run the variant"};
        snprintf(unrun.name, sizeof unrun.name, "%s/%s", work->name, name);
        APPEND(self->benchmarks, self->count, unrun);
    }
}

static const workload *offered_at(const workload *given, size_t index)
{
    if (!given)
        return workload_at(index);
    return given[index].name ? &given[index] : NULL;
}

static void require_match(const char *pattern, const workload *given)
{
    for (size_t i = 0; offered_at(given, i); i++)
        if (pattern_matches(pattern, offered_at(given, i)->name))
            return;
    fail("no workload matches '%s'; `flipdrop bench --list%s` names them", pattern,
         given ? " --input FILE" : "");
}

static bool is_chosen(const workload *work, const options *wanted)
{
    for (size_t i = 0; i < wanted->pattern_count; i++)
        if (pattern_matches(wanted->patterns[i], work->name))
            return true;
    /* With a candidate and no pattern, only the workloads that it can run. */
    for (size_t i = 0; wanted->pattern_count == 0 && candidate_at(i); i++)
        if (!lacked_operation(work, candidate_at(i)))
            return true;
    return wanted->pattern_count == 0 && !candidate_at(0);
}

plan plan_new(const options *wanted, const workload *given)
{
    for (size_t i = 0; i < wanted->pattern_count; i++)
        require_match(wanted->patterns[i], given);
    plan self = {0};
    for (size_t i = 0; offered_at(given, i); i++)
        if (is_chosen(offered_at(given, i), wanted))
            add_workload(&self, offered_at(given, i), wanted);
    return self;
}

plan plan_group(plan self, size_t start)
{
    plan group = {self.benchmarks + start, 1};
    while (start + group.count < self.count &&
           group.benchmarks[group.count].whole.workload == group.benchmarks->whole.workload)
        group.count++;
    return group;
}

void plan_free(plan *self)
{
    free(self->benchmarks);
}
