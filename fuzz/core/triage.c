#include "fuzz/core/triage.h"

#include "fuzz/core/shrink.h"
#include "ops/candidate/load.h"
#include "ops/digest.h"
#include "program/files.h"
#include "program/program.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A longer input makes a command that nobody would paste. */
enum { MOST_PASTED_BYTES = 1024, MOST_QUOTED_BYTES = 1 << 14 };

typedef struct dossier {
    const finding *found;
    char id[192], folder[PATH_MAX - 32], input_path[PATH_MAX];
    char *report;
} dossier;

static void quote_end_of(FILE *log, FILE *out)
{
    if (fseek(log, -MOST_QUOTED_BYTES, SEEK_END) != 0)
        rewind(log);
    int last = '\n';
    for (int byte; (byte = getc(log)) != EOF; last = byte)
        putc(byte ? byte : ' ', out);
    if (last != '\n')
        putc('\n', out);
}

static void print_way_to_repeat(FILE *out, const triage_rules *rules, const dossier *self)
{
    const finding *found = self->found;
    bool is_too_long =
        !*self->input_path && !form_of(found->test) && found->size > MOST_PASTED_BYTES;
    if (found->is_alone && is_too_long)
        fputs("To keep it as a file, add --save DIR. ", out);
    fputs("To reproduce it:\n", out);
    if ((found->is_alone && !is_too_long) || found->verdict.tree_depth > 0) {
        print_command(out, found, *self->input_path ? self->input_path : NULL);
    } else {
        start_command_for(out, "check", found);
        fprintf(out, "%s\n", rules->options);
    }
}

static void write_input(FILE *out, const void *context)
{
    const finding *found = ((const dossier *)context)->found;
    fwrite(found->data, 1, found->size, out);
}

static void write_cases(FILE *out, const void *context)
{
    print_cases(out, ((const dossier *)context)->found);
}

static void write_report(FILE *out, const void *context)
{
    fputs(((const dossier *)context)->report, out);
}

static void write_record(FILE *out, const void *context)
{
    const dossier *self = context;
    print_json(out, self->found, self->id, NULL);
    fputc('\n', out);
}

static bool holds_another_input(const dossier *self)
{
    if (access(self->input_path, F_OK) != 0)
        return false;
    size_t size;
    char *held = read_file(self->input_path, &size);
    bool differs = size != self->found->size || memcmp(held, self->found->data, size) != 0;
    free(held);
    return differs;
}

/* The name comes from the backend and the input, so that findings never overwrite each other. */
static void choose_name(dossier *self, const char *parent)
{
    const finding *found = self->found;
    uint64_t digest = digest_bytes(0, found->verdict.backend, strlen(found->verdict.backend));
    digest = digest_bytes(digest, found->data, found->size);
    do {
        digest = digest_word(digest, found->size);
        snprintf(self->id, sizeof self->id, "%s-%s-%08x", found->test->name,
                 ending_name(found->verdict.kind), (uint32_t)digest);
        if (!parent)
            return;
        snprintf(self->folder, sizeof self->folder, "%s/%s", parent, self->id);
        snprintf(self->input_path, sizeof self->input_path, "%s/input", self->folder);
    } while (holds_another_input(self));
}

static void save_as(const dossier *self, const char *name, void (*write)(FILE *, const void *))
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", self->folder, name);
    save_file(path, write, self);
}

/* finding.json comes last, so a folder that has it is whole. */
static void save(const dossier *self)
{
    if (mkdir(self->folder, 0777) != 0 && errno != EEXIST)
        fail("%s: %s", self->folder, strerror(errno));
    save_as(self, "input", write_input);
    save_as(self, "report.txt", write_report);
    if (has_cases(self->found))
        save_as(self, "case.txt", write_cases);
    save_as(self, "finding.json", write_record);
}

fault describe_finding(const triage_rules *rules, const finding *found, FILE *log,
                       const char *remark)
{
    finding timed = *found;
    timed.time_limit = rules->isolation.time_limit;
    dossier self = {.found = &timed};
    choose_name(&self, found->data ? rules->folder : NULL);
    FILE *out = text_stream(&self.report);
    print_headline(out, found->test, &found->verdict);
    if (found->data)
        print_input(out, found);
    if (log)
        quote_end_of(log, out);
    if (strcmp(found->verdict.topic, "undefined-behavior") == 0 && candidate_label())
        fputs("This is undefined behaviour, not a wrong answer. To ignore it, use "
              "--sanitize address.\n",
              out);
    fputs(remark ? remark : "", out);
    print_way_to_repeat(out, rules, &self);
    close_text(out);
    if (*self.folder)
        save(&self);

    fault described = {found->verdict, .report = self.report};
    print_json(out = text_stream(&described.json), found, self.id, self.report);
    close_text(out);
    return described;
}

/* Describes the input if it fails alone as `first` did. */
static fault describe_if_repeated(const triage_rules *rules, isolation alone, const finding *first,
                                  const uint8_t *data, size_t size)
{
    alone.shows_output = true;
    child *again = run_isolated(alone, first->test, data, size);
    const scene *left = scene_of(again);
    finding found = {first->test, left->verdict, left->input, left->input_size, .is_alone = true};
    fault described = {0};
    if (found.verdict.kind == first->verdict.kind)
        described = describe_finding(rules, &found,
                                     found.verdict.kind == DIVERGED ? NULL : again->log, NULL);
    child_free(again);
    return described;
}

static fault shrink_and_describe(const triage_rules *rules, const finding *first)
{
    /* The other subjects would only cost time, or fail in ways of their own. */
    tally *tallies = allocate(subject_count(), sizeof *tallies);
    if (rules->isolation.tallies)
        memcpy(tallies, rules->isolation.tallies, subject_count() * sizeof *tallies);
    for (size_t i = 0; *first->verdict.backend && i < subject_count(); i++)
        tallies[i].is_dropped = i != subject_index(first->verdict.backend);
    isolation alone = {rules->isolation.time_limit, .tallies = tallies};
    byte_string small =
        rules->keeps_input ? (byte_string){0} : shrink(first, alone, rules->keeps_place);
    fault described = {0};
    if (small.data)
        described = describe_if_repeated(rules, alone, first, small.data, small.size);
    if (!described.report)
        described = describe_if_repeated(rules, alone, first, first->data, first->size);
    free(small.data);
    free(tallies);
    return described;
}

fault triage(const triage_rules *rules, const target *test, child *failed)
{
    const scene *left = scene_of(failed);
    bool has_input = left->has_input || left->verdict.kind == LEAKED;
    finding first = {test, left->verdict, has_input ? left->input : NULL,
                     .size = has_input ? left->input_size : 0};
    fault described = has_input ? shrink_and_describe(rules, &first) : (fault){0};
    if (described.report || (first.verdict.kind == HUNG && !rules->has_hung))
        return described;
    const char *remark =
        stop_signal() ? "The run was stopped before this could be shrunk.\n"
                      : "This input does not fail alone, so the calls before it may matter.\n";
    return describe_finding(rules, &first, first.verdict.kind == DIVERGED ? NULL : failed->log,
                            has_input ? remark : NULL);
}
