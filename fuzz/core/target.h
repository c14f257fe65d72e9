/* Fuzz targets. Each takes any bytes, and returns only if nothing is wrong.
 *
 * Every operation is a target of itself. To add one that takes raw bytes, write its `run` and
 * list it in a suite. Its seeds go in corpus/NAME, and its dictionary, if it has one, in
 * fuzz/dictionaries/NAME.dict. */
#ifndef FUZZ_CORE_TARGET_H
#define FUZZ_CORE_TARGET_H

#include "fuzz/core/kind.h"

/* What some operations need beyond the comparison of one plain call. All are optional. */
typedef struct extras {
    const char *operations; /* a glob over their names; NULL ends a list */
    uint64_t bulk_cases;    /* for all but the user's own code, in place of the kind's number */
    /* Calls it in the other ways that the library allows. */
    void (*try_other_forms)(const target *test, const implementation *rules, const batch *input,
                            const answer *expected);
    /* Answers from outside the project, since the reference could misread the rules too. Tries
     * number `index`, or returns false past the last. */
    bool (*try_known_answer)(const implementation *rules, const operation *op, size_t index);
} extras;

struct target {
    const char *name; /* NULL ends a list */
    void (*run)(const target *self, const uint8_t *data, size_t size);
    /* The operation whose trials the bytes encode, which lets findings be drawn and shrunk in
     * the game's terms. NULL for raw bytes, which are shrunk as bytes. */
    const char *encoded_like;

    /* The registry fills in the rest. */
    const operation *operation;
    const case_kind *kind;
    bool is_differential; /* if not, it calls the library itself, and needs an engine */
    extras extras;
    const implementation *walker; /* NULL if its game has none */
};

/* What a game adds to the harness. Any of its lists may be NULL. */
typedef struct suite {
    const case_kind *const *kinds; /* ended by NULL */
    const extras *extras;
    const target *targets; /* those that are not operations */
    /* Optional: a fast implementation of all its operations that shares nothing with the engine. */
    const implementation *(*walker)(void);
    /* Optional: breaks the library's rules for arguments, which it must refuse or survive. */
    void (*misuse)(const implementation *rules, byte_source in);
} suite;

/* Whether its bytes are a trial of cases. If not, they are raw, or have a form of their own. */
static inline bool takes_trials(const target *self)
{
    return self->kind && !self->kind->form;
}

static inline const input_form *form_of(const target *self)
{
    return self->kind ? self->kind->form : NULL;
}

/* Whether `rules` has what the target calls. */
static inline bool target_applies_to(const target *self, const implementation *rules)
{
    return self->is_differential ? implements(rules, self->operation) : rules->engine != NULL;
}

#endif
