/* All that checking needs to know of a kind of input. Each game fills in one for each kind. */
#ifndef FUZZ_CORE_KIND_H
#define FUZZ_CORE_KIND_H

#include "fuzz/core/bytes.h"
#include "fuzz/core/verdict.h"
#include "ops/random.h"

typedef struct trial trial;
typedef struct shrinker shrinker;
typedef struct gatherer gatherer;
typedef struct target target;
typedef struct finding finding;

enum { MAX_SWEEPS = 2, SEARCH_SECONDS = 3 };

/* All the cases of some family, too many for the quick stage. */
typedef struct sweep {
    const char *name; /* in the plural */
    uint64_t total;
    bool is_default; /* or else it needs --time */
    void (*enumerate)(gatherer *out, bool keeps_promises);
} sweep;

/* For a kind whose input is not a trial of cases, and so has none of the hooks that take a batch.
 */
typedef struct input_form {
    /* As shrink() in shrink.h. */
    byte_string (*shrink)(shrinker *self, const uint8_t *data, size_t size);
    /* These print a finding's input for people, a command that repeats it, and its case.txt. */
    void (*print)(FILE *out, const finding *found);
    void (*print_command)(FILE *out, const finding *found);
    void (*write_text)(FILE *out, const finding *found);
    /* Replaces such text by its input. Returns NULL, or why it cannot. */
    const char *(*read_text)(byte_string *input);
} input_form;

typedef struct case_kind {
    const input_kind *input;
    const input_form *form; /* NULL if its inputs are trials */

    /* Optional, for kinds that the user declares. Their sides may give no answer that can be
     * compared as bytes, so they run an input, and a step of the bulk stage, by themselves. */
    void (*run)(const target *test, const uint8_t *data, size_t size);
    /* Returns the cases that it compared. With `generate`, they are those that that would make. */
    uint64_t (*explore)(const target *test, randomness *random, size_t length);
    /* Comes first, and fails if the user's code is such that a pass would mean nothing. */
    void (*survey)(const target *test);
    /* In place of `exhaust`, within so many seconds. */
    void (*try_small_cases)(const target *test, double seconds);
    /* Ends the quick stage, and a long bulk stage. It takes about so many seconds. */
    void (*search)(const target *test, double seconds);

    /* The encoding. Any bytes decode to a case that the operation takes, and every such case can
     * be encoded. Corpora and findings depend on it, so it is frozen: see docs/reference.md. */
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
    /* A candidate's function takes one case at a time. The copies that fill a batch to test its
     * lanes are then left out. */
    bool has_no_batch_form;

    int random_inputs;              /* for `check`: as many as take about a tenth of a second */
    void (*exhaust)(gatherer *out); /* optional: every small case */

    /* The bulk stage, if `generate` or `explore` is set. `generate` fills in all cases and
     * settings. Where cases draw values, it keeps as many cases as draw no more than the batch was
     * long. */
    void (*generate)(randomness *random, batch *cases, bool keeps_promises);
    size_t bulk_length; /* of a batch: enough to fill any vector, and little enough for the cache */
    uint64_t bulk_cases; /* with no --time */
    double bulk_weight;  /* its share of the time */
    sweep sweeps[MAX_SWEEPS];
    /* Set if the engine picks a form of its kernel by a batch's length. The quick stage then tries
     * a ladder of lengths, and this draws the bulk stage's, from 1 to `most`, for the backends. */
    size_t (*draw_length)(randomness *random, size_t most);

    /* In a fuzzer, the walker answers the trials with more distinct cases than this. */
    size_t reference_cases;
    size_t quick_reference_cases; /* likewise in `check`; 0 for no limit */
    /* Tells a fuzzer what situations the trial holds. `expected` may be NULL. */
    void (*reward)(const trial *test, const answer *expected);

    /* Each is optional, makes one round of simplifications, and says if any was kept. */
    bool (*shrink_case)(shrinker *self, size_t index);
    bool (*shrink_settings)(shrinker *self);

    /* Shows people the case at fault, in a batch that has it. */
    void (*draw)(FILE *out, const batch *cases, const verdict *found);
    /* A line of a finding's case.txt. */
    void (*write_case)(FILE *out, const batch *cases, size_t index);
    /* Optional: adds the cases of such lines to an empty batch. Returns NULL, or why it cannot. */
    const char *(*read_cases)(const char *text, size_t size, batch *cases);
    /* Optional: the "board" of finding.json. */
    void (*write_json)(FILE *out, const batch *cases, size_t index);

    /* Optional, for --keep-going: the square, from 0 to 63, that tells the wrong answer to a case
     * from others; or -1. `index` is that of the case, and of its values. */
    int (*place_of)(const batch *cases, size_t index, const answer *expected, const answer *actual);
    void (*draw_places)(FILE *out, const operation *op, uint64_t places);
} case_kind;

/* Collects cases, and hands them on a batch at a time. */
struct gatherer {
    batch cases;
    size_t held;
    void (*hand_on)(gatherer *self); /* the first `held` of the cases */
    bool is_done;                    /* no more are wanted */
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
