#include "fuzz/core/subjects.h"

#include "fuzz/core/promises.h"
#include "fuzz/core/trial.h"
#include "fuzz/core/verdict.h"
#include "ops/adapters.h"
#include "program/program.h"

#include <string.h>

enum { MAX_SUBJECTS = 16 };

static implementation subjects[MAX_SUBJECTS];
static size_t subject_count;

void add_subject(implementation rules)
{
    if (subject_count == MAX_SUBJECTS)
        fail("at most %d implementations can be tested at once", MAX_SUBJECTS);
    subjects[subject_count++] = rules;
}

void open_subjects(const char *backend, int threads)
{
    while (subject_count > 0)
        implementation_close(&subjects[--subject_count]);
    if (backend)
        add_subject(open_backend(backend, threads));
    for (size_t i = 0; !backend && candidate_at(i); i++)
        add_subject(*candidate_at(i));
    for (size_t i = 0; !backend && !candidate_at(0) && flipdrop_backend_name(i); i++)
        add_subject(open_backend(flipdrop_backend_name(i), threads));
}

const implementation *subject_at(size_t index)
{
    return index < subject_count ? &subjects[index] : NULL;
}

bool needs_promises(const char *subject)
{
    for (size_t i = 0; i < subject_count; i++)
        if (strcmp(subjects[i].name, subject) == 0)
            return subjects[i].needs_promises;
    return false;
}

batch batch_given(const target *test, const char *subject, const uint8_t *data, size_t size)
{
    trial whole = trial_decode(test->operation, data, size);
    trial promised = needs_promises(subject) ? trial_within_promises(&whole) : (trial){0};
    const batch *cases = needs_promises(subject) ? &promised.input : &whole.input;
    batch given = batch_slice(cases, 0, cases->count);
    trial_free(&promised);
    trial_free(&whole);
    return given;
}

const implementation *next_subject(const target *test, const implementation *previous)
{
    size_t next = previous ? (size_t)(previous - subjects) + 1 : 0;
    while (next < subject_count && !target_applies_to(test, &subjects[next]))
        next++;
    blame(subject_at(next));
    return subject_at(next);
}
