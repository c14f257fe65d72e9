/* All that checking needs to know of a kind of input. Each game fills in one for each kind. */
#ifndef FUZZ_CORE_KIND_H
#define FUZZ_CORE_KIND_H

#include "fuzz/core/bytes.h"
#include "fuzz/core/verdict.h"

typedef struct trial trial;
typedef struct shrinker shrinker;
typedef struct gatherer gatherer;

typedef struct case_kind {
    const input_kind *input;

    /* The encoding. Any bytes decode to a case that the operation takes, and every such case can
     * be encoded. Corpora and findings depend on it, so it is frozen: see docs/encodings.md. */
    size_t longest; /* batch: long enough to be split among threads */
    size_t fillers; /* the most cases that fill a batch: as many as the reference can afford */
    void (*take_case)(byte_source *in, batch *cases, size_t index); /* NULL with no columns */
    void (*put_case)(byte_string *out, const batch *cases, size_t index);
    /* Settings are optional. `distinct` holds the cases of a batch of `length`, once each. */
    size_t settings_bytes;
    void (*take_settings)(byte_source *in, batch *distinct, size_t length);
    void (*put_settings)(byte_string *out, const batch *cases);

    /* Optional: changes a case as little as it takes to be one that a candidate is promised.
     * If it is still not one, it is left out. */
    void (*keep_promises)(batch *cases, size_t index);
    bool has_no_batch_form; /* a candidate takes one case at a time, so copies test nothing */

    int random_inputs;              /* for `check`: as many as take about a tenth of a second */
    void (*exhaust)(gatherer *out); /* optional: every small case */
    /* Tells a fuzzer what situations the trial holds. `expected` may be NULL. */
    void (*reward)(const trial *test, const answer *expected);

    /* Each is optional, makes one round of simplifications, and says if any was kept. */
    bool (*shrink_case)(shrinker *self, size_t index);
    bool (*shrink_settings)(shrinker *self);

    /* Shows people the case at fault, in a batch that has it. */
    void (*draw)(FILE *out, const batch *cases, const verdict *found);
    /* A line of a finding's case.txt. */
    void (*write_case)(FILE *out, const batch *cases, size_t index);
    /* Optional: the "board" of finding.json. */
    void (*write_json)(FILE *out, const batch *cases, size_t index);
} case_kind;

/* Collects cases, and hands them on a batch at a time. */
struct gatherer {
    batch cases;
    size_t held;
    void (*hand_on)(gatherer *self); /* the first `held` of the cases */
};

/* The index at which to write another case. */
static inline size_t next_case(gatherer *self)
{
    if (self->held == self->cases.count) {
        self->hand_on(self);
        self->held = 0;
    }
    return self->held++;
}

#endif
