#include "fuzz/check/results.h"

#include "program/files.h"
#include "program/json.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

typedef struct results {
    const checkup *run;
    result_row *rows;
    size_t count;
} results;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument */
#define EACH_ROW(row, self) \
    for (const result_row *row = (self)->rows; (row) < (self)->rows + (self)->count; (row)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool is(const result_row *row, const char *status)
{
    return strcmp(row->status, status) == 0;
}

static void write_json_row(FILE *out, const checkup *run, const result_row *row)
{
    fputs("\n  {", out);
    write_json_member(out, "target", row->outcome->test->name);
    fputs(", ", out);
    write_json_member(out, "backend", row->backend);
    fprintf(out,
            ", \"status\": \"%s\", \"seconds\": %.3f, \"cases\": %" PRIu64 ", \"runs\": %" PRIu64
            ", ",
            row->status, row->seconds, row->cases, row->runs);
    write_json_member(out, "note", note_on(run, row->outcome).text);
    fputc('}', out);
}

static void write_json(FILE *out, const void *context)
{
    const results *self = context;
    const checkup *run = self->run;
    fprintf(out, "{\"format\": \"flipdrop-check\", \"version\": %d, \"flipdrop\": \"%s\",\n",
            FORMAT_VERSION, flipdrop_version());
    fprintf(out, " \"status\": \"%s\", \"seconds\": %.3f, \"seed\": %" PRIu64 ", ",
            overall_status(run), run->seconds, run->chosen.seed);
    fprintf(out, "\"shard\": %" PRIu64 ", \"shard_count\": %" PRIu64 ",\n \"skipped_backends\": [",
            run->chosen.shard.index, run->chosen.shard.count);
    for (size_t i = 0; skipped_backend(run, i); i++)
        fprintf(out, "%s\"%s\"", i ? ", " : "", skipped_backend(run, i));
    fputs("],\n \"targets\": [", out);
    EACH_ROW (row, self) {
        fputs(row == self->rows ? "" : ",", out);
        write_json_row(out, run, row);
    }
    fputs("],\n \"findings\": [", out);
    for (size_t i = 0, written = 0; i < run->count; i++)
        for (size_t j = 0; j < run->outcomes[i].fault_count; j++)
            fprintf(out, "%s%s", written++ ? ", " : "", run->outcomes[i].faults[j].json);
    fputs("]}\n", out);
}

/* Writes each ASCII character through `put`, and each byte that is not text as U+FFFD. */
static void write_text(FILE *out, const char *text, void (*put)(FILE *out, char character))
{
    while (*text) {
        int length = printable_length(text);
        if (length == 1 || *text == '\n' || *text == '\t')
            put(out, *text);
        else if (length == 0 || !strncmp(text, "\ufffe", 3) || !strncmp(text, "\uffff", 3))
            fputs("\ufffd", out); /* XML forbids those two as well */
        else
            fwrite(text, 1, (size_t)length, out);
        text += length ? length : 1;
    }
}

static void put_xml(FILE *out, char character)
{
    fprintf(out, strchr("<>&\"", character) ? "&#%d;" : "%c", character);
}

static bool is_about(const fault *found, const result_row *row)
{
    return !*found->verdict.backend || strcmp(found->verdict.backend, row->backend) == 0;
}

static void write_test_case(FILE *out, const checkup *run, const result_row *row)
{
    const outcome *whole = row->outcome;
    fprintf(out, "  <testcase classname=\"%s\" name=\"", whole->test->name);
    write_text(out, row->backend, put_xml);
    fprintf(out, "\" time=\"%.3f\">\n", row->seconds);
    if (is(row, "failed")) {
        const fault *first = whole->faults, *end = whole->faults + whole->fault_count;
        while (!is_about(first, row))
            first++;
        fprintf(out, "    <failure type=\"%s\" message=\"", ending_name(first->verdict.kind));
        write_text(out, first->verdict.message, put_xml);
        fputs("\">", out);
        for (const fault *each = first; each < end; each++)
            write_text(out, is_about(each, row) ? each->report : "", put_xml);
        fputs("</failure>\n", out);
    } else if (is(row, "incomplete")) {
        fputs("    <error message=\"it was not run to its end\"/>\n", out);
    } else if (is(row, "skipped")) {
        fprintf(out, "    <skipped message=\"%s\"/>\n", whole->reason);
    }
    note remarks = note_on(run, whole);
    fprintf(out, "    <system-out>%" PRIu64 " cases%s%s</system-out>\n  </testcase>\n", row->cases,
            *remarks.text ? "; " : "", remarks.text);
}

static size_t count_rows(const results *self, const char *status)
{
    size_t count = 0;
    EACH_ROW (row, self)
        count += is(row, status);
    return count;
}

static void write_junit(FILE *out, const void *context)
{
    const results *self = context;
    size_t backends = 0;
    while (skipped_backend(self->run, backends))
        backends++;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"flipdrop check\" "
            "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
            self->count + backends, count_rows(self, "failed"), count_rows(self, "incomplete"),
            count_rows(self, "skipped") + backends, self->run->seconds);
    EACH_ROW (row, self)
        write_test_case(out, self->run, row);
    for (size_t i = 0; i < backends; i++)
        fprintf(out,
                "  <testcase classname=\"backends\" name=\"%s\">\n"
                "    <skipped message=\"it cannot run here\"/>\n  </testcase>\n",
                skipped_backend(self->run, i));
    fputs("</testsuite>\n", out);
}

static void put_in_cell(FILE *out, char character)
{
    fprintf(out, strchr("\\`*_[]<>|&~$@#", character) ? "\\%c" : "%c", character);
}

/* Indented, since any fence could occur in the text. */
static void put_in_block(FILE *out, char character)
{
    fprintf(out, character == '\n' ? "%c    " : "%c", character);
}

static void write_markdown(FILE *out, const void *context)
{
    const results *self = context;
    const checkup *run = self->run;
    uint64_t cases = 0;
    EACH_ROW (row, self)
        cases += row->cases;
    fprintf(out, "## Check: %s\n\n%s cases compared in %.1f s.", overall_status(run),
            group_digits(cases).text, run->seconds);
    for (size_t i = 0; skipped_backend(run, i); i++)
        fprintf(out, "%s %s",
                i ? "," : " Skipped, as they cannot run here:", skipped_backend(run, i));
    fputs("\n\n| Target | Backend | Status | Cases | Note |\n|---|---|---|--:|---|\n", out);
    EACH_ROW (row, self) {
        fputs("| ", out);
        write_text(out, row->outcome->test->name, put_in_cell);
        fputs(" | ", out);
        write_text(out, row->backend, put_in_cell);
        fprintf(out, is(row, "failed") ? " | **%s** | %s | %s |\n" : " | %s | %s | %s |\n",
                row->status, group_digits(row->cases).text, note_on(run, row->outcome).text);
    }
    for (const outcome *each = run->outcomes; each < run->outcomes + run->count; each++)
        for (size_t i = 0; i < each->fault_count; i++) {
            fputs("\n### ", out);
            write_text(out, each->test->name, put_in_cell);
            fputs("\n\n    ", out);
            write_text(out, each->faults[i].report, put_in_block);
            fputc('\n', out);
        }
}

void save_results(const checkup *self)
{
    static void (*const writers[FORMS])(FILE *, const void *) = {write_json, write_junit,
                                                                 write_markdown};
    results listed = {.run = self};
    listed.rows = list_rows(self, &listed.count);
    for (results_form form = 0; form < FORMS; form++)
        if (self->chosen.results_paths[form])
            save_file(self->chosen.results_paths[form], writers[form], &listed);
    free(listed.rows);
}
