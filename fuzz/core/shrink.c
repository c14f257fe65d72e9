#include "fuzz/core/shrink.h"

#include "fuzz/core/batches.h"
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

/* Takes `candidate` over, whether it is kept or not. */
static bool try_batch(shrinker *self, batch candidate)
{
    byte_string input = trial_encode(&candidate);
    bool fails = still_fails(self, &input);
    free(input.data);
    batch_free(fails ? &self->best : &candidate);
    if (fails)
        self->best = candidate;
    return fails;
}

bool try_case(shrinker *self, size_t index, batch changed)
{
    if (changed.results)
        oracle_replay(changed.operation->size, changed.games, changed.results, 1);
    if (needs_promises(self->failure.backend)) {
        batch promised = within_promises(&changed);
        batch_free(&changed);
        changed = promised;
    }
    bool kept = false;
    if (changed.count == 1 && !same_case(&changed, 0, &self->best, index)) {
        batch candidate = batch_slice(&self->best, 0, self->best.count);
        for (size_t i = 0; i < candidate.count; i++)
            if (same_case(&self->best, i, &self->best, index))
                copy_case(&candidate, i, &changed, 0);
        kept = try_batch(self, candidate);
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
    batch candidate = batch_slice(&self->best, 0, self->best.count);
    bool differs = false;
    for (size_t i = start; i < end; i++) {
        make_blank(&candidate, i);
        differs |= !same_case(&candidate, i, &self->best, i);
    }
    if (!differs) {
        batch_free(&candidate);
    } else if (!try_batch(self, candidate) && end - start > 1 && now() < self->deadline) {
        blank_cases(self, start, (start + end) / 2);
        blank_cases(self, (start + end) / 2, end);
    }
}

/* Replaces a perft's roots by one child, a ply shallower. */
static bool descend(shrinker *self)
{
    int size = self->best.operation->size;
    for (size_t i = 0; i < self->best.count && i < 8 && self->best.depth > 0; i++) {
        sides root = position_at(&self->best, i);
        uint64_t rest = oracle_moves(size, root);
        do {
            batch below = batch_like(&self->best, 1);
            set_position(&below, 0,
                         after_move(size, root, rest ? __builtin_ctzll(rest) : FLIPDROP_PASS));
            below.depth--;
            if (try_batch(self, below))
                return true;
            rest &= rest - 1;
        } while (rest);
    }
    return false;
}

static bool simplify_settings(shrinker *self)
{
    enum { NO_TABLE, SHALLOWER, USUAL_CONVENTION, SMALL_FIRST, FIRST_ZERO, CHANGES };
    bool kept = false;
    for (int change = 0; change < CHANGES; change++) {
        batch next = batch_slice(&self->best, 0, self->best.count);
        next.table_bytes = change == NO_TABLE ? 0 : next.table_bytes;
        next.depth -= change == SHALLOWER && next.depth > 0;
        next.convention = change == USUAL_CONVENTION ? FLIPDROP_PERFT_BIK : next.convention;
        next.first = change == FIRST_ZERO    ? 0
                     : change == SMALL_FIRST ? next.first % 1024
                                             : next.first;
        if (next.table_bytes == self->best.table_bytes && next.depth == self->best.depth &&
            next.convention == self->best.convention && next.first == self->best.first)
            batch_free(&next);
        else
            kept |= try_batch(self, next);
    }
    return kept;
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
    bool (*shrink_case)(shrinker *, size_t) = self->best.boards  ? shrink_board
                                              : self->best.games ? shrink_game
                                                                 : shrink_position;
    bool kept = false;
    if (!needs_promises(self->failure.backend))
        blank_cases(self, 0, self->best.count);
    for (size_t i = 0; i < self->best.count && now() < self->deadline; i++)
        if (is_first_copy(&self->best, i))
            kept |= shrink_case(self, i);
    return kept;
}

static byte_string shrink_trial(shrinker *self, const uint8_t *data, size_t size)
{
    self->best = batch_given(self->test, self->failure.backend, data, size);
    input_kind kind = self->test->operation->input;
    for (bool kept = true; kept;) {
        kept = drop_cases(self);
        kept |= simplify_settings(self);
        while (kind == INPUT_TREES && descend(self))
            kept = true;
        kept |= kind != INPUT_SEED && shrink_each_case(self);
    }
    byte_string shrunk = trial_encode(&self->best);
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
