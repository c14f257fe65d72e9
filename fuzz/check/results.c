#include "fuzz/check/results.h"

#include "program/files.h"
#include "program/json.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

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
    const checkup *run = context;
    fprintf(out, "{\"format\": \"flipdrop-check\", \"version\": %d, \"flipdrop\": \"%s\",\n",
            FORMAT_VERSION, flipdrop_version());
    fprintf(out, " \"status\": \"%s\", \"seconds\": %.3f, \"seed\": %" PRIu64 ", ",
            overall_status(run), run->seconds, run->chosen.seed);
    fprintf(out, "\"shard\": %" PRIu64 ", \"shard_count\": %" PRIu64 ",\n \"skipped_backends\": [",
            run->chosen.shard.index, run->chosen.shard.count);
    for (size_t i = 0; skipped_backend(run, i); i++)
        fprintf(out, "%s\"%s\"", i ? ", " : "", skipped_backend(run, i));
    fputs("],\n \"targets\": [", out);
    size_t count;
    result_row *rows = list_rows(run, &count);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", out);
        write_json_row(out, run, &rows[i]);
    }
    free(rows);
    fputs("],\n \"findings\": [", out);
    for (size_t i = 0, written = 0; i < run->count; i++)
        for (size_t j = 0; j < run->outcomes[i].fault_count; j++)
            fprintf(out, "%s%s", written++ ? ", " : "", run->outcomes[i].faults[j].json);
    fputs("]}\n", out);
}

void save_results(const checkup *self)
{
    if (self->chosen.json_path)
        save_file(self->chosen.json_path, write_json, self);
}
