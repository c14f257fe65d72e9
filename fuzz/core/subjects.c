#include "fuzz/core/subjects.h"

#include "fuzz/core/trial.h"
#include "ops/registry.h"
#include "program/program.h"

#include <string.h>

static implementation *subjects;
static size_t count;
static tally *tallies;

void add_subject(implementation rules)
{
    APPEND(subjects, count, rules);
}

void open_subjects(const char *backend, int threads)
{
    while (count > 0)
        implementation_close(&subjects[--count]);
    if (backend)
        add_subject(open_backend(backend, threads));
    for (size_t i = 0; !backend && candidate_at(i); i++)
        add_subject(*candidate_at(i));
    for (size_t i = 0; !backend && !candidate_at(0) && flipdrop_backend_name(i); i++)
        add_subject(open_backend(flipdrop_backend_name(i), threads));
}

const implementation *subject_at(size_t index)
{
    return index < count ? &subjects[index] : NULL;
}

size_t subject_count(void)
{
    return count;
}

size_t subject_index(const char *name)
{
    size_t i = 0;
    while (i < count && strcmp(subjects[i].name, name) != 0)
        i++;
    return i;
}

bool takes_only_promised(const target *test, const char *subject)
{
    const implementation *rules = subject_at(subject_index(subject));
    return rules && needs_promises(rules, test->operation);
}

batch batch_given(const target *test, const char *subject, const uint8_t *data, size_t size)
{
    trial given = trial_decode(test, data, size);
    if (takes_only_promised(test, subject))
        trial_keep_promises(test->kind, &given);
    batch cases = given.input;
    given.input = (batch){0};
    trial_free(&given);
    return cases;
}

void keep_tallies(tally *kept)
{
    tallies = kept;
}

tally *tally_of(const implementation *subject)
{
    return &tallies[subject - subjects];
}

static void count_run(const implementation *subject)
{
    tally_of(subject)->runs++;
    tally_of(subject)->cases++;
}

void run_target(const target *test, const uint8_t *data, size_t size)
{
    uint64_t runs = tallies[0].runs;
    test->run(test, data, size);
    if (!test->is_differential && tallies[0].runs == runs) /* it needs no backend */
        count_run(&subjects[0]);
}

const implementation *next_subject(const target *test, const implementation *previous)
{
    size_t next = previous ? (size_t)(previous - subjects) + 1 : 0;
    while (next < count && (tallies[next].is_dropped || !target_applies_to(test, &subjects[next])))
        next++;
    blame(subject_at(next));
    if (next < count && !test->is_differential)
        count_run(&subjects[next]);
    return subject_at(next);
}
