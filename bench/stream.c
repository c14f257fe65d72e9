#include "stream.h"

#include "bench/workloads/feed.h"
#include "program/child.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

enum { LAP_CASES = 1 << 20, PAGE = 4096, MOST_KEPT_BYTES = 64 << 20 };
/* A case is new if the bit for its digest is clear. A new one whose bit is set is merely lost. With
 * more bits, they would push the user's tables out of the cache. */
enum { SEEN_BITS = 1 << 22 };
/* So many old cases in a row mean that there are few others, and then they may repeat. */
enum { MOST_TRIES = 1000 };

struct stream {
    feed *feed;
    uint64_t seed, digest;
    size_t length; /* of a pass, in cases */
    uint8_t junk;
    size_t drawn; /* passes, since the feed was rewound */
    uint8_t *seen;
    bool is_exhausted;
    char *kept; /* the inputs of those passes, or NULL */
};

static void rewind_stream(stream *self)
{
    self->feed->rewind(self->feed, self->seed);
    memset(self->seen, 0, SEEN_BITS / 8);
    self->drawn = 0;
    self->is_exhausted = false;
}

static uint64_t draw_new_case(stream *self, size_t slot)
{
    for (int tries = 1;; tries++) {
        uint64_t digest = self->feed->draw(self->feed, slot), bit = digest % SEEN_BITS;
        bool is_new = !(self->seen[bit / 8] >> bit % 8 & 1);
        self->seen[bit / 8] |= (uint8_t)(1 << bit % 8);
        self->is_exhausted |= tries == MOST_TRIES;
        if (is_new || self->is_exhausted)
            return digest;
    }
}

/* Draws a pass that is not to be run, and returns its digest. */
static uint64_t skip_pass(stream *self)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < self->length; i++)
        digest = joined(digest, draw_new_case(self, 0));
    self->drawn++;
    return digest;
}

static size_t bytes_in(const values *array)
{
    return array->count * array->type->size;
}

/* Where malloc puts an array depends on all that came before, and could pass for a regression. */
static values page_aligned(flipdrop_type *type, size_t count)
{
    type->alignment = type->alignment > PAGE ? type->alignment : PAGE;
    return values_new(type, count, 0);
}

stream *stream_new(recipe wanted, const implementation *rules, bool keeps_cases)
{
    stream *self = allocate(1, sizeof *self);
    feed *source = wanted.workload->open_feed(&wanted, rules);
    *self = (stream){source, wanted.seed, .length = wanted.amount.count};
    /* The sides' junk differs, so that an output which neither writes cannot pass. */
    self->junk = rules->offers ? 0xa5 : 0x5a;
    self->seen = allocate(SEEN_BITS / 8, 1);
    size_t room = source->room < self->length ? source->room : self->length;
    source->inputs = page_aligned(&source->input_type, room);
    source->outputs = page_aligned(&source->output_type, room);
    if (keeps_cases && room == self->length && !source->input_type.assign &&
        stream_lap(self) * bytes_in(&source->inputs) <= MOST_KEPT_BYTES)
        self->kept = allocate(stream_lap(self), bytes_in(&source->inputs));
    rewind_stream(self);
    self->digest = skip_pass(self);
    rewind_stream(self);
    return self;
}

void stream_free(stream *self)
{
    values_free(&self->feed->inputs);
    values_free(&self->feed->outputs);
    free(self->feed);
    free(self->seen);
    free(self->kept);
    free(self);
}

size_t stream_lap(const stream *self)
{
    return (LAP_CASES + self->length - 1) / self->length;
}

uint64_t stream_digest(const stream *self)
{
    return self->digest;
}

/* Fills the feed with the next `count` cases of pass `number`. */
static void load(stream *self, size_t number, size_t count)
{
    values *inputs = &self->feed->inputs;
    char *kept = self->kept ? self->kept + number * bytes_in(inputs) : NULL;
    if (kept && number < self->drawn) {
        memcpy(inputs->bytes, kept, bytes_in(inputs));
        return;
    }
    for (size_t slot = 0; slot < count; slot++) {
        draw_new_case(self, slot);
        note_progress();
    }
    if (kept)
        memcpy(kept, inputs->bytes, bytes_in(inputs));
}

static uint64_t sign_of_life(const void *outputs)
{
    return quick_digest(0, ((const values *)outputs)->bytes, bytes_in(outputs));
}

flipdrop_error stream_run(stream *self, size_t number, stopwatch *watch, pass *result)
{
    feed *source = self->feed;
    values *outputs = &source->outputs;
    if (number < self->drawn && !self->kept)
        rewind_stream(self);
    while (self->drawn < number)
        skip_pass(self);

    /* Showing is slow, and is skipped where plain bytes prove to be those that were shown before.
     */
    bool is_plain = outputs->count == self->length && !outputs->type->construct;
    flipdrop_error error = FLIPDROP_OK;
    probe_progress(sign_of_life, outputs);
    result->is_known &= is_plain;
    for (size_t first = 0, count; first < self->length && !error; first += count) {
        count = self->length - first < outputs->count ? self->length - first : outputs->count;
        load(self, number, count);
        values_reset(outputs, 0, count, self->junk);
        stopwatch_start(watch);
        error = source->run(source, count);
        stopwatch_stop(watch);
        if (first > 0 || !pass_is_as_before(result, sign_of_life(outputs)))
            source->digest(source, first, count, &result->answers);
    }
    probe_progress(NULL, NULL);
    self->drawn += number == self->drawn;
    return error;
}

double stream_empty_time(const stream *self)
{
    const values *inputs = &self->feed->inputs;
    size_t count = inputs->count, in_step = inputs->type->size;
    size_t out_step = self->feed->output_type.size;
    const char *in = inputs->bytes;
    char *out = allocate(count, out_step + 1);
    int64_t least = INT64_MAX;
    for (int attempt = 0; attempt < 20; attempt++) {
        stopwatch watch = {0};
        stopwatch_start(&watch);
        for (size_t i = 0; i < count; i++) {
            out[i * out_step] = in[i * in_step];
            __asm__ volatile("" : : "r"(out) : "memory");
        }
        stopwatch_stop(&watch);
        least = watch.own < least ? watch.own : least;
    }
    free(out);
    return (double)least / (double)count;
}
