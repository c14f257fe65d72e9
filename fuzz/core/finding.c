#include "fuzz/core/finding.h"

#include "fuzz/core/subjects.h"
#include "ops/candidate/load.h"
#include "program/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES = 400 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier): NULL in a program with no sanitizer */
void __asan_init(void) __attribute__((weak));

grouped group_digits(uint64_t number)
{
    grouped self = number < 1000 ? (grouped){""} : group_digits(number / 1000);
    size_t used = strlen(self.text);
    snprintf(self.text + used, sizeof self.text - used, used ? ",%03d" : "%d",
             (int)(number % 1000));
    return self;
}

const char *ending_name(ending kind)
{
    return kind == DIVERGED ? "divergence"
           : kind == HUNG   ? "hang"
           : kind == LEAKED ? "leak"
                            : "crash";
}

void print_headline(FILE *out, const target *test, const verdict *found)
{
    fprintf(out, "%s: %s%s%s\n%s\n", test->name, ending_name(found->kind),
            *found->backend ? " on " : "", found->backend, found->message);
}

static batch cases_of(const finding *self)
{
    return batch_given(self->test, self->verdict.backend, self->data, self->size);
}

void print_escaped(FILE *out, const void *bytes, size_t size)
{
    const uint8_t *text = bytes;
    fputc('"', out);
    for (size_t i = 0; i < size; i++)
        fprintf(out, isprint(text[i]) && text[i] != '"' && text[i] != '\\' ? "%c" : "\\x%02x",
                text[i]);
    fputc('"', out);
}

static void print_trial(FILE *out, const finding *self)
{
    batch cases = cases_of(self);
    if (cases.count > 1 && cases.operation->is_summed)
        fprintf(out, "%zu cases:\n", cases.count);
    else if (cases.count > 1)
        fprintf(out, "case %zu of %zu:\n", self->verdict.culprit + 1, cases.count);
    if (self->verdict.culprit < cases.count)
        self->test->kind->draw(out, &cases, &self->verdict);
    else
        fputs("an empty batch\n", out);
    batch_free(&cases);
}

void print_input(FILE *out, const finding *self)
{
    if (self->test->kind) {
        (takes_trials(self->test) ? print_trial : form_of(self->test)->print)(out, self);
    } else {
        print_escaped(out, self->data, self->size < SHOWN_BYTES ? self->size : SHOWN_BYTES);
        fprintf(out, " (%zu bytes)\n", self->size);
    }
    fputs(self->verdict.details, out);
}

void print_shell_word(FILE *out, const char *word)
{
    const char *plain = word;
    while (isalnum((unsigned char)*plain) || *plain == '_' || *plain == '-')
        plain++;
    if (*word && !*plain)
        fputs(word, out);
    else
        print_quoted(out, word);
}

void print_quoted(FILE *out, const char *word)
{
    fputc('\'', out);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", out) : fputc(*word, out);
    fputc('\'', out);
}

void start_command_for(FILE *out, const char *name, const finding *self)
{
    const char *backend = self->verdict.backend;
    start_command(out, name, self->test->name);
    if (self->verdict.kind == HUNG && strcmp(name, "fuzz") != 0)
        fprintf(out, " --time-limit %g", self->time_limit);
    if (subject_index(backend) < subject_count()) {
        fputs(" --backend ", out);
        print_shell_word(out, backend);
    }
}

void print_command(FILE *out, const finding *self, const char *path)
{
    if (form_of(self->test)) {
        form_of(self->test)->print_command(out, self);
        return;
    }
    /* What a sanitizer saw may need one again, and `fuzz` builds with them. */
    bool is_plain = self->verdict.kind == DIVERGED || !path || !__asan_init;
    start_command_for(out, is_plain ? "check" : "fuzz", self);
    fputs(path ? " --input " : self->size ? " --bytes " : " --bytes ''", out);
    if (path)
        print_shell_word(out, path);
    for (size_t i = 0; !path && i < self->size; i++)
        fprintf(out, "%02x", self->data[i]);
    fputc('\n', out);
}

bool has_cases(const finding *self)
{
    return self->test->operation && self->data;
}

void print_cases(FILE *out, const finding *self)
{
    if (form_of(self->test)) {
        form_of(self->test)->write_text(out, self);
        return;
    }
    batch cases = cases_of(self);
    for (size_t i = 0; i < cases.count; i++)
        self->test->kind->write_case(out, &cases, i);
    batch_free(&cases);
}

static void print_json_board(FILE *out, const finding *self)
{
    batch cases = has_cases(self) && takes_trials(self->test) ? cases_of(self) : (batch){0};
    if (self->verdict.culprit < cases.count && self->test->kind->write_json)
        self->test->kind->write_json(out, &cases, self->verdict.culprit);
    else
        fputs("null", out);
    batch_free(&cases);
}

static void print_member(FILE *out, const char *key, const char *text)
{
    fprintf(out, "  \"%s\": ", key);
    if (*text)
        write_json_string(out, text);
    fputs(*text ? ",\n" : "null,\n", out);
}

void print_json(FILE *out, const finding *self, const char *id, const char *report)
{
    fputs("{\n  \"format\": \"flipdrop-finding\",\n  \"version\": 1,\n", out);
    print_member(out, "id", id);
    print_member(out, "kind", ending_name(self->verdict.kind));
    print_member(out, "target", self->test->name);
    print_member(out, "operation", self->test->is_differential ? self->test->operation->name : "");
    print_member(out, "backend", self->verdict.backend);
    print_member(out, "message", self->verdict.message);
    if (report)
        print_member(out, "report", report);
    fputs("  \"board\": ", out);
    print_json_board(out, self);
    fputs("\n}", out);
}
