#include "fuzz/core/shrink.h"

#include "fuzz/core/trial.h"

#include <stdlib.h>
#include <string.h>

/* Of the children's own time, so that a loaded machine gives the same result. */
enum { PATIENCE_SECONDS = 15 };

bool is_patient(const shrinker *self)
{
    return self->seconds_left > 0 && !stop_signal();
}

bool still_fails(shrinker *self, const uint8_t *data, size_t size, byte_string *left)
{
    if (!is_patient(self))
        return false;
    child *run = run_isolated(self->rules, self->test, data, size);
    const scene *end = scene_of(run);
    const verdict *found = &end->verdict, *first = &self->failure;
    bool same = found->kind == first->kind && strcmp(found->backend, first->backend) == 0 &&
                strcmp(found->topic, first->topic) == 0 &&
                (!self->keeps_place ||
                 (found->has_place == first->has_place && found->place == first->place));
    if (same && left)
        put_bytes(left, end->input, end->input_size);
    self->seconds_left -= run->seconds;
    child_free(run);
    return same;
}

bool try_batch(shrinker *self, batch changed)
{
    byte_string input = trial_encode(self->test->kind, &changed);
    bool fails = still_fails(self, input.data, input.size, NULL);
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
    rest.first = number_at(cases, start == 0 ? count : 0);
    return rest;
}

static bool try_copies_of(shrinker *self, size_t index)
{
    batch copies = batch_like(&self->best, self->best.count);
    for (size_t i = 0; i < copies.count; i++)
        copy_case(&copies, i, &self->best, index);
    return try_batch(self, copies);
}

/* Most faults need one case, or one case in a batch of some length. Either is quick to work on.
 * A sum or a crash names no culprit, so the cases after the supposed one get a chance too. */
static void focus_on_culprit(shrinker *self)
{
    enum { SUSPECTS = 8 };
    size_t culprit = self->failure.culprit, length = self->best.count;
    if (length < 2 || culprit >= length || try_batch(self, batch_slice(&self->best, culprit, 1)))
        return;
    for (size_t i = culprit; i < length && i < culprit + SUSPECTS; i++)
        if (try_copies_of(self, i))
            return;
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
    } else if (!try_batch(self, changed) && end - start > 1 && is_patient(self)) {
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

/* Blank cases are left alone: a blank game could lose discs, only to be made blank again. */
static bool shrink_each_case(shrinker *self)
{
    bool kept = false;
    if (!takes_only_promised(self->test, self->failure.backend))
        blank_cases(self, 0, self->best.count);
    batch blank = batch_like(&self->best, 1);
    make_blank(self->test->kind, &blank, 0);
    for (size_t i = 0; i < self->best.count && is_patient(self); i++)
        if (!same_case(&self->best, i, &blank, 0) && is_first_copy(&self->best, i))
            kept |= self->test->kind->shrink_case(self, i);
    batch_free(&blank);
    return kept;
}

static byte_string shrink_trial(shrinker *self, const uint8_t *data, size_t size)
{
    self->best = batch_given(self->test, self->failure.backend, data, size);
    const case_kind *kind = self->test->kind;
    focus_on_culprit(self);
    for (bool kept = true; kept;) {
        kept = drop_cases(self);
        kept |= kind->shrink_settings && kind->shrink_settings(self);
        kept |= kind->shrink_case && shrink_each_case(self);
    }
    byte_string shrunk = trial_encode(self->test->kind, &self->best);
    batch_free(&self->best);
    return shrunk;
}

static byte_string shrink_bytes(shrinker *self, const uint8_t *data, size_t size)
{
    byte_string best = {0};
    put_bytes(&best, data, size);
    for (size_t chunk = size; chunk > 0; chunk /= 2)
        for (size_t start = 0; start + chunk <= best.size;) {
            byte_string next = {0};
            put_bytes(&next, best.data, start);
            put_bytes(&next, best.data + start + chunk, best.size - start - chunk);
            bool fails = still_fails(self, next.data, next.size, NULL);
            free(fails ? best.data : next.data);
            if (fails)
                best = next;
            else
                start += chunk;
        }
    return best;
}

byte_string shrink(const finding *found, isolation rules, bool keeps_place)
{
    /* A hang is taken on short evidence here, and confirmed afterwards. */
    const double hang_seconds = 0.2;
    if (found->verdict.kind == HUNG && rules.time_limit > hang_seconds)
        rules.time_limit = hang_seconds;
    rules.is_hasty = found->verdict.kind != LEAKED;
    shrinker self = {found->test, found->verdict, rules, keeps_place,
                     .seconds_left = PATIENCE_SECONDS};
    if (!still_fails(&self, found->data, found->size, NULL))
        return (byte_string){0};
    if (form_of(found->test))
        return form_of(found->test)->shrink(&self, found->data, found->size);
    return (found->test->operation ? shrink_trial : shrink_bytes)(&self, found->data, found->size);
}
