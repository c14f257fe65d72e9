#include "fuzz/core/shrink.h"

#include "fuzz/core/isolation.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/trial.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PATIENCE_SECONDS = 15 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool still_fails(const shrinker *self, const byte_string *input)
{
    if (now() > self->deadline)
        return false;
    isolation rules = {self->time_limit, .is_hasty = self->failure.kind != LEAKED};
    child run = run_isolated(rules, self->test, input->data, input->size);
    const verdict *found = &run.scene->verdict;
    bool same =
        found->kind == self->failure.kind && strcmp(found->backend, self->failure.backend) == 0;
    child_free(&run);
    return same;
}

bool try_batch(shrinker *self, batch changed)
{
    byte_string input = trial_encode(self->test->kind, &changed);
    bool fails = still_fails(self, &input);
    free(input.data);
    batch_free(fails ? &self->best : &changed);
    if (fails)
        self->best = changed;
    return fails;
}

bool try_case(shrinker *self, size_t index, batch changed)
{
    bool is_allowed = !takes_only_promised(self->test, self->failure.backend) ||
                      make_promised(self->test->kind, &changed, 0);
    bool kept = false;
    if (is_allowed && !same_case(&changed, 0, &self->best, index)) {
        batch whole = batch_slice(&self->best, 0, self->best.count);
        for (size_t i = 0; i < whole.count; i++)
            if (same_case(&self->best, i, &self->best, index))
                copy_case(&whole, i, &changed, 0);
        kept = try_batch(self, whole);
    }
    batch_free(&changed);
    return kept;
}

static batch without_cases(const batch *cases, size_t start, size_t count)
{
    batch rest = batch_like(cases, cases->count - count);
    for (size_t i = 0; i < rest.count; i++)
        copy_case(&rest, i, cases, i < start ? i : i + count);
    rest.first += start == 0 ? count : 0;
    return rest;
}

/* Halves down to single cases. A fault in one lane keeps the cases before it. */
static bool drop_cases(shrinker *self)
{
    size_t before = self->best.count;
    for (size_t chunk = before; chunk > 0; chunk /= 2)
        for (size_t start = 0, misses = 0; start + chunk <= self->best.count && misses < 16;) {
            bool at_end = misses % 2 == 0 && start + 2 * chunk <= self->best.count;
            size_t from = at_end ? self->best.count - chunk : start;
            if (!try_batch(self, without_cases(&self->best, from, chunk))) {
                start += at_end ? 0 : chunk;
                misses++;
            }
        }
    return self->best.count < before;
}

static void blank_cases(shrinker *self, size_t start, size_t end)
{
    batch changed = batch_slice(&self->best, 0, self->best.count);
    bool differs = false;
    for (size_t i = start; i < end; i++) {
        make_blank(self->test->kind, &changed, i);
        differs |= !same_case(&changed, i, &self->best, i);
    }
    if (!differs) {
        batch_free(&changed);
    } else if (!try_batch(self, changed) && end - start > 1 && now() < self->deadline) {
        blank_cases(self, start, (start + end) / 2);
        blank_cases(self, (start + end) / 2, end);
    }
}

static bool is_first_copy(const batch *cases, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (same_case(cases, i, cases, index))
            return false;
    return true;
}

static bool shrink_each_case(shrinker *self)
{
    bool kept = false;
    if (!takes_only_promised(self->test, self->failure.backend))
        blank_cases(self, 0, self->best.count);
    for (size_t i = 0; i < self->best.count && now() < self->deadline; i++)
        if (is_first_copy(&self->best, i))
            kept |= self->test->kind->shrink_case(self, i);
    return kept;
}

static byte_string shrink_trial(shrinker *self, const uint8_t *data, size_t size)
{
    self->best = batch_given(self->test, self->failure.backend, data, size);
    const case_kind *kind = self->test->kind;
    for (bool kept = true; kept;) {
        kept = drop_cases(self);
        kept |= kind->shrink_settings && kind->shrink_settings(self);
        kept |= kind->shrink_case && shrink_each_case(self);
    }
    byte_string shrunk = trial_encode(self->test->kind, &self->best);
    batch_free(&self->best);
    return shrunk;
}

static byte_string shrink_bytes(const shrinker *self, const uint8_t *data, size_t size)
{
    byte_string best = {0};
    put_bytes(&best, data, size);
    for (size_t chunk = size; chunk > 0; chunk /= 2)
        for (size_t start = 0; start + chunk <= best.size;) {
            byte_string next = {0};
            put_bytes(&next, best.data, start);
            put_bytes(&next, best.data + start + chunk, best.size - start - chunk);
            bool fails = still_fails(self, &next);
            free(fails ? best.data : next.data);
            if (fails)
                best = next;
            else
                start += chunk;
        }
    return best;
}

byte_string shrink(const target *test, const uint8_t *data, size_t size, const verdict *failure,
                   double time_limit)
{
    /* A hang is taken on half a second's evidence here, and confirmed afterwards. */
    shrinker self = {
        test, *failure, failure->kind == HUNG ? 0.5 : time_limit, now() + PATIENCE_SECONDS, {0}};
    return test->operation ? shrink_trial(&self, data, size) : shrink_bytes(&self, data, size);
}
