#include "fuzz/check/outcome.h"

#include "ops/candidate/settings.h"
#include "ops/registry.h"

#include <inttypes.h>
#include <string.h>

static bool is_accused(const outcome *self, const char *backend)
{
    for (size_t i = 0; i < self->fault_count; i++)
        if (strcmp(self->faults[i].verdict.backend, backend) == 0)
            return true;
    return false;
}

/* A target that is no operation has a row only for the backends that it ran. */
static bool has_row(const outcome *self, size_t subject)
{
    if (self->test->is_differential && self->phase != SKIPPED)
        return target_applies_to(self->test, subject_at(subject));
    return subject == 0 || self->tallies[subject].runs > 0 ||
           is_accused(self, subject_at(subject)->name);
}

static const char *status_of(const outcome *self, const char *backend)
{
    if (is_accused(self, backend) || is_accused(self, ""))
        return "failed";
    return self->phase == COMPLETED ? "passed" : self->phase == SKIPPED ? "skipped" : "incomplete";
}

result_row *list_rows(const checkup *self, size_t *count)
{
    result_row *rows = NULL;
    *count = 0;
    for (const outcome *each = self->outcomes; each < self->outcomes + self->count; each++) {
        size_t first = *count;
        for (size_t i = 0; i < subject_count(); i++) {
            const char *name = subject_at(i)->name;
            if (has_row(each, i))
                APPEND(rows, *count,
                       ((result_row){each, name, status_of(each, name), 0, each->tallies[i].runs,
                                     each->tallies[i].cases}));
        }
        /* The reference or an oracle may be at fault too, which ends the target. */
        const char *last =
            each->fault_count ? each->faults[each->fault_count - 1].verdict.backend : "";
        if (*last && subject_index(last) == subject_count())
            APPEND(rows, *count, ((result_row){each, last, .status = "failed"}));
        for (size_t i = first; i < *count; i++)
            rows[i].seconds = each->seconds / (double)(*count - first);
    }
    return rows;
}

const char *overall_status(const checkup *self)
{
    bool is_whole = true;
    for (const outcome *each = self->outcomes; each < self->outcomes + self->count; each++) {
        if (each->fault_count > 0)
            return "failed";
        is_whole &= each->phase == COMPLETED || each->phase == SKIPPED;
    }
    return is_whole ? "passed" : "incomplete";
}

const char *skipped_backend(const checkup *self, size_t index)
{
    for (size_t i = 0; !self->chosen.backend && subject_at(0)->engine && any_backend_name(i); i++)
        if (subject_index(any_backend_name(i)) == subject_count() && index-- == 0)
            return any_backend_name(i);
    return self->chosen.backend ? NULL : candidate_setting("skipped", index);
}

static void add_remark(note *self, const char *remark)
{
    size_t used = strlen(self->text);
    snprintf(self->text + used, sizeof self->text - used, "%s%s", used ? "; " : "", remark);
}

note note_on(const checkup *run, const outcome *self)
{
    note made = {""};
    if (self->phase == SKIPPED)
        add_remark(&made, self->reason);
    if (*self->remark)
        add_remark(&made, self->remark);
    if (self->rejected > 0) {
        char remark[64];
        snprintf(remark, sizeof remark, "%s more were rejected", group_digits(self->rejected).text);
        add_remark(&made, remark);
    }
    if (self->was_cut_short)
        add_remark(&made, "the code is slow, so it got fewer cases");
    else if (self->ran_out_of_time)
        add_remark(&made, "as many as the default time allows; --time gives more");
    for (int i = 0; i < MAX_SWEEPS; i++) {
        if (self->swept[i] == 0)
            continue;
        const sweep *whole = &self->test->kind->sweeps[i];
        char remark[128];
        bool is_all = self->swept[i] == whole->total;
        snprintf(remark, sizeof remark, "%s%s %s %s%s",
                 is_all ? "all" : group_digits(self->swept[i]).text, is_all ? "" : " of the",
                 group_digits(whole->total).text, whole->name,
                 run->chosen.shard.count > 1 ? ", in this shard" : "");
        add_remark(&made, remark);
    }
    return made;
}
