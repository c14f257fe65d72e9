#include "fuzz/core/isolation.h"

#include "fuzz/core/differential.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KILLS = 3 };

typedef struct errand {
    isolation rules;
    void (*work)(const void *context, scene *own);
    const void *context;
} errand;

/* Set in children only. */
static scene *own_scene;
static bool is_hasty;

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' own interface */
int __lsan_do_recoverable_leak_check(void) __attribute__((weak));
const char *__asan_get_report_description(void) __attribute__((weak));
void __asan_on_error(void) __attribute__((visibility("default")));

void __asan_on_error(void)
{
    if (!own_scene)
        return;
    verdict *found = &own_scene->verdict;
    found->kind = CRASHED;
    snprintf(found->topic, sizeof found->topic, "%s", __asan_get_report_description());
    if (is_hasty)
        child_finish();
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void leave(UNUSED const verdict *found)
{
    child_finish();
}

scene *scene_in_hand(void)
{
    static scene unseen;
    return own_scene ? own_scene : &unseen;
}

void leave_input(const uint8_t *data, size_t size)
{
    if (size > MAX_INPUT_BYTES)
        fail("an input may be at most %d bytes long", MAX_INPUT_BYTES);
    scene *own = scene_in_hand();
    if (size > 0)
        memcpy(own->input, data, size);
    own->input_size = size;
    own->has_input = true;
}

void run_input(const target *test, const uint8_t *data, size_t size)
{
    leave_input(data, size);
    /* An exactly sized copy lets a sanitizer see a read past its end. */
    uint8_t *copy = duplicate(data, size);
    note_progress();
    run_target(test, copy, size);
    own_scene->has_input = false;
    free(copy);
}

static void run_errand(const void *context, void *shared)
{
    const errand *self = context;
    own_scene = shared;
    is_hasty = self->rules.is_hasty;
    for (size_t i = 0; self->rules.tallies && i < subject_count(); i++) {
        own_scene->tallies[i] = self->rules.tallies[i];
        own_scene->tallies[i].runs = own_scene->tallies[i].cases = 0;
    }
    keep_tallies(own_scene->tallies);
    spare_reference(is_hasty);
    redirect_verdicts(&own_scene->verdict, leave);
    set_hang_limit(self->rules.time_limit);
    self->work(self->context, own_scene);
    set_hang_limit(0);
    own_scene->verdict.function[0] = NULL; /* a leak is not that function's */
    bool leaks =
        !is_hasty && __lsan_do_recoverable_leak_check && __lsan_do_recoverable_leak_check();
    own_scene->verdict.kind = leaks ? LEAKED : PASSED;
}

child *start_isolated(isolation rules, void (*work)(const void *context, scene *own),
                      const void *context)
{
    return child_start(run_errand, &(errand){rules, work, context},
                       sizeof(scene) + subject_count() * sizeof(tally),
                       rules.shows_output ? OUTPUT_SHOWN : OUTPUT_LOGGED);
}

/* Takes "heap-buffer-overflow FILE:LINE in FUNCTION" from a sanitizer's report. */
static void quote_sanitizer(FILE *log, verdict *found)
{
    char line[1024];
    rewind(log);
    while (fgets(line, sizeof line, log)) {
        const char *summary = strstr(line, "Sanitizer: ");
        if (summary && strncmp(line, "SUMMARY: ", strlen("SUMMARY: ")) == 0) {
            summary += strlen("Sanitizer: ");
            snprintf(found->message, sizeof found->message, "%.*s", (int)strcspn(summary, "\n"),
                     summary);
            if (found->kind == CRASHED && !*found->topic)
                snprintf(found->topic, sizeof found->topic, "%.*s", (int)strcspn(summary, " "),
                         summary);
        }
    }
}

scene *scene_of(child *ended)
{
    static const ending endings[] = {[CHILD_FINISHED] = CRASHED,
                                     [CHILD_CRASHED] = CRASHED,
                                     [CHILD_HUNG] = HUNG,
                                     [CHILD_KILLED] = KILLED,
                                     [CHILD_GAVE_UP] = TROUBLED};
    scene *left = ended->shared;
    verdict *found = &left->verdict;
    found->backend = found->backend ? found->backend : "";
    if (ended->state == CHILD_FINISHED && (found->kind == PASSED || found->kind == DIVERGED))
        return left;
    if (found->kind != LEAKED && found->kind != CRASHED)
        found->kind = endings[ended->state];
    snprintf(found->message, sizeof found->message, found->function[0] ? "%s in %s%s" : "%s",
             ended->cause, found->function[0], found->function[1]);
    quote_sanitizer(ended->log, found);
    if (found->kind == CRASHED && !*found->topic)
        snprintf(found->topic, sizeof found->topic, "%s", ended->cause);
    return left;
}

typedef struct lone_input {
    const target *test;
    const uint8_t *data;
    size_t size;
} lone_input;

static void run_lone_input(const void *context, UNUSED scene *own)
{
    const lone_input *self = context;
    run_input(self->test, self->data, self->size);
}

child *run_isolated(isolation rules, const target *test, const uint8_t *data, size_t size)
{
    for (int kills = 0;; kills++) {
        child *run = start_isolated(rules, run_lone_input, &(lone_input){test, data, size});
        child_wait(run);
        if (scene_of(run)->verdict.kind != KILLED || kills == MOST_KILLS || stop_signal())
            return run;
        child_free(run);
    }
}
