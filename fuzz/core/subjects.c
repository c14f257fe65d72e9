#include "fuzz/core/subjects.h"

#include "fuzz/core/trial.h"
#include "ops/registry.h"
#include "program/program.h"

#include <string.h>

static implementation *subjects;
static size_t subject_count;

void add_subject(implementation rules)
{
    APPEND(subjects, subject_count, rules);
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

const implementation *subject_named(const char *name)
{
    size_t i = 0;
    while (i < subject_count && strcmp(subjects[i].name, name) != 0)
        i++;
    return subject_at(i);
}

bool takes_only_promised(const target *test, const char *subject)
{
    return subject_named(subject) && needs_promises(subject_named(subject), test->operation);
}

batch batch_given(const target *test, const char *subject, const uint8_t *data, size_t size)
{
    trial given = trial_decode(test, data, size);
    if (takes_only_promised(test, subject)) {
        trial whole = given;
        given = trial_within_promises(test->kind, &whole);
        trial_free(&whole);
    }
    batch cases = given.input;
    given.input = (batch){0};
    trial_free(&given);
    return cases;
}

const implementation *next_subject(const target *test, const implementation *previous)
{
    size_t next = previous ? (size_t)(previous - subjects) + 1 : 0;
    while (next < subject_count && !target_applies_to(test, &subjects[next]))
        next++;
    blame(subject_at(next));
    return subject_at(next);
}
