#include "fuzz/check/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void clear_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\x1b[K", stderr);
}

void show_progress(double seconds, uint64_t cases, const char *target_name)
{
    clear_progress();
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "%.0f s, %s cases: %.40s", seconds, group_digits(cases).text, target_name);
}

void tell_backends(const checkup *self)
{
    fputs("Backends:", self->text);
    for (size_t i = 0; subject_at(i); i++)
        fprintf(self->text, " %s", subject_at(i)->name);
    for (size_t i = 0; skipped_backend(self, i); i++)
        fprintf(self->text, "%s %s",
                i ? "" : "; skipped, as they cannot run here:", skipped_backend(self, i));
    fputc('\n', self->text);
    finish_output();
}

void tell_trouble(const target *test, child *failed)
{
    rewind(failed->log);
    for (int byte; (byte = getc(failed->log)) != EOF;)
        putc(byte, stderr);
    const verdict *found = &scene_of(failed)->verdict;
    if (found->kind != TROUBLED)
        fprintf(stderr, "flipdrop: %s cannot be tested, for a %s in %s: %s\n", test->name,
                ending_name(found->kind), found->backend, found->message);
}

void tell_fault(const checkup *self, const outcome *target_outcome)
{
    clear_progress();
    fprintf(self->text, "FAIL  %s\n",
            target_outcome->faults[target_outcome->fault_count - 1].report);
    finish_output();
}

/* After --keep-going, what became of each subject. */
static void tell_subjects(FILE *out, const outcome *self)
{
    for (size_t i = 0; i < subject_count(); i++) {
        const tally *kept = &self->tallies[i];
        int places = __builtin_popcountll(kept->known_places);
        if (places > 0) {
            fprintf(out, "%s: %s is wrong on %s%d square%s:\n", self->test->name,
                    subject_at(i)->name,
                    kept->is_dropped || self->phase != COMPLETED ? "at least " : "", places,
                    places == 1 ? "" : "s");
            self->test->kind->draw_places(out, self->test->operation, kept->known_places);
            fputc('\n', out);
        } else if (self->phase == COMPLETED && !kept->is_dropped && kept->cases > 0) {
            fprintf(out, "%s: %s passed, on %s cases.\n", self->test->name, subject_at(i)->name,
                    group_digits(kept->cases).text);
        }
        if (kept->is_dropped)
            fprintf(out, "%s: %s could not be checked past its last fault.\n", self->test->name,
                    subject_at(i)->name);
    }
}

void tell_outcome(const checkup *self, const outcome *target_outcome)
{
    clear_progress();
    if (has_passed(target_outcome)) {
        tally most = {0};
        for (const tally *each = target_outcome->tallies;
             each < target_outcome->tallies + subject_count(); each++)
            most = each->cases > most.cases || most.runs + most.cases == 0 ? *each : most;
        note remarks = note_on(self, target_outcome);
        fprintf(self->text, "ok    %-23s %5" PRIu64 " input%s %15s case%s",
                target_outcome->test->name, most.runs, most.runs == 1 ? " " : "s",
                group_digits(most.cases).text, most.cases == 1 ? "" : "s");
        fprintf(self->text, *remarks.text ? " (%s)\n" : "%s\n", remarks.text);
    } else if (self->chosen.keeps_going) {
        tell_subjects(self->text, target_outcome);
    }
    finish_output();
}

void tell_summary(const checkup *self)
{
    size_t passed = 0, wanted = 0, underived = 0, unfinished = 0, row_count;
    for (const outcome *each = self->outcomes; each < self->outcomes + self->count; each++) {
        passed += has_passed(each);
        wanted += each->phase != SKIPPED;
        underived += each->phase == SKIPPED && each->is_derived;
        unfinished += each->phase != SKIPPED && each->phase != COMPLETED && each->fault_count == 0;
    }
    uint64_t cases = 0;
    result_row *rows = list_rows(self, &row_count);
    for (size_t i = 0; i < row_count; i++)
        cases += rows[i].cases;
    free(rows);

    clear_progress();
    fprintf(stderr, "Cases that agreed, over all backends: %s in %.1f s.\n",
            group_digits(cases).text, self->seconds);
    fprintf(self->text, "%zu of %zu targets passed", passed, wanted);
    fprintf(self->text, unfinished ? "; %zu did not run to the end.\n" : ".\n", unfinished);
    if (underived)
        fputs("The operations built on moves and flips were not run.\n", self->text);
}
