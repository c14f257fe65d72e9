/* flipdrop check: every backend against the reference, with no fuzzer. */
#include "fuzz/check/case_text.h"
#include "fuzz/check/perft.h"
#include "fuzz/check/quick.h"
#include "fuzz/check/results.h"
#include "fuzz/check/schedule.h"
#include "fuzz/check/text.h"
#include "fuzz/registry.h"
#include "ops/candidate/load.h"
#include "ops/candidate/manifest.h"
#include "program/files.h"
#include "program/supervisor.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static bool is_named(const target *test, char **patterns, int count)
{
    for (int i = 0; i < count; i++)
        if (pattern_matches(patterns[i], test->name))
            return true;
    return false;
}

static bool is_offered(const target *test)
{
    bool is_offered = false;
    for (size_t i = 0; subject_at(i); i++)
        is_offered |= target_applies_to(test, subject_at(i));
    return is_offered;
}

static void require_matches(const options *chosen)
{
    for (int i = 0; i < chosen->pattern_count; i++) {
        const target *each, *named = NULL;
        for (size_t at = 0; (each = target_at(at)) && !(named && is_offered(named)); at++)
            named = is_named(each, &chosen->patterns[i], 1) ? each : named;
        if (!named)
            fail("no target matches '%s'; `flipdrop check --list` names them", chosen->patterns[i]);
        if (!is_offered(named))
            fail("%s lacks %s, so '%s' cannot be checked",
                 candidate_label() && !chosen->backend ? candidate_label() : subject_at(0)->name,
                 named->name, chosen->patterns[i]);
    }
}

static outcome start_outcome(const target *test)
{
    outcome self = {test, .phase = SKIPPED, .reason = "the code under test lacks it",
                    .tallies = allocate(subject_count(), sizeof(tally))};
    for (size_t i = 0; subject_at(i); i++) {
        if (!target_applies_to(test, subject_at(i)))
            continue;
        const offer *made = test->operation ? offer_of(subject_at(i), test->operation) : NULL;
        self.is_derived |= made && made->is_derived;
        self.phase = UNFINISHED;
    }
    return self;
}

/* With a candidate and no pattern, the targets are those that it offers. */
static void choose_targets(checkup *self)
{
    const options *chosen = &self->chosen;
    require_matches(chosen);
    size_t runnable = 0;
    for (size_t i = 0; target_at(i); i++) {
        if (chosen->pattern_count > 0 &&
            !is_named(target_at(i), chosen->patterns, chosen->pattern_count))
            continue;
        outcome next = start_outcome(target_at(i));
        bool is_lacked = next.phase == SKIPPED;
        if ((is_lacked && candidate_label() && chosen->pattern_count == 0) ||
            (next.is_derived && chosen->only_written)) {
            free(next.tallies);
            continue;
        }
        if (is_lacked)
            fprintf(stderr, "Skipping %s, which %s lacks.\n", next.test->name, subject_at(0)->name);
        runnable += !is_lacked;
        APPEND(self->outcomes, self->count, next);
    }
    if (runnable == 0)
        fail("no target is left to run");
    if (chosen->has_input && runnable > 1)
        fail("an input runs on one target; name exactly one");
}

/* A target that was given up with no fault found could not be checked, which outranks a finding. */
static int exit_status(const checkup *self)
{
    int worst = EXIT_WELL;
    for (const outcome *each = self->outcomes; each < self->outcomes + self->count; each++) {
        int status = each->fault_count > 0                                ? EXIT_FINDING
                     : each->phase == COMPLETED || each->phase == SKIPPED ? EXIT_WELL
                                                                          : EXIT_TROUBLE;
        worst = status > worst ? status : worst;
    }
    return worst;
}

static size_t open_files(void)
{
    glob_t found;
    if (glob("/proc/self/fd/*", GLOB_NOSORT, NULL, &found) != 0)
        return 0;
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* Children would share the files and pipes that a candidate keeps open, and garble each other. */
static void start_apart(options *chosen)
{
    results_stream();
    size_t before = open_files();
    start_candidate(chosen->time_limit);
    if (open_files() > before && chosen->threads > 1 && !chosen->lists) {
        fprintf(stderr, "%s keeps a file or pipe open, so it is run by one process at a time.\n",
                candidate_label());
        chosen->threads = 1;
    }
}

static int check(void *context)
{
    checkup *self = context;
    options *chosen = &self->chosen;
    start_apart(chosen);
    if (chosen->shows_manifest) {
        write_manifest(results_stream());
        finish_output();
        return EXIT_WELL;
    }
    if (chosen->time_limit == 0)
        chosen->time_limit = candidate_label() ? CANDIDATE_HANG_SECONDS : HANG_SECONDS;
    open_subjects(chosen->backend, chosen->threads);
    if (candidate_label() && !subject_at(0)->offers)
        fail("--backend %s is flipdrop's own, so %s would not be tested", chosen->backend,
             candidate_label());
    choose_targets(self);
    self->text = results_stream();
    for (const outcome *each = self->outcomes; each < self->outcomes + self->count; each++) {
        if (each->phase != SKIPPED && chosen->lists)
            fprintf(self->text, "%s\n", each->test->name);
        else if (each->phase != SKIPPED)
            decode_input(each->test, chosen);
    }
    if (chosen->lists) {
        finish_output();
        return EXIT_WELL;
    }

    if (chosen->json_path && is_standard_output(chosen->json_path))
        self->text = stderr;
    if (!chosen->has_input)
        require_corpus(self);
    tell_backends(self);
    run_checkup(self);
    save_results(self);
    tell_summary(self);
    finish_output();
    if (stop_signal())
        die_by(stop_signal());
    return exit_status(self);
}

int main(int argc, char **argv)
{
    static checkup run; /* so that a leak search finds what it points to still in use */
    if (argc > 1 && strcmp(argv[1], "--perft") == 0)
        return perft_command(argc - 1, argv + 1);
    run.chosen = parse_options(argc, argv);
    return candidate_label() ? supervise(check, &run) : check(&run);
}
