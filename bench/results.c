#include "results.h"

#include "json.h"
#include "measure.h"
#include "program/files.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 1 };

static void write_benchmark(FILE *file, const benchmark *self)
{
    const figures *kept = &self->figures;
    double rate = 1e9 / median_time(kept);
    json_identity(file, self);
    fputs(",\n     ", file);
    write_json_member(file, "run_name", self->name);
    fputs(", \"run_type\": \"iteration\", \"repetitions\": 1, \"repetition_index\": 0,\n", file);
    fprintf(file, "     \"threads\": %d, \"batch\": %zu, \"iterations\": %" PRIu64 ", ",
            self->threads, self->timed.call_length, kept->items);
    if (self->axis != AXES)
        fprintf(file, "\"sweep\": {\"axis\": \"%s\", \"value\": %zu}, ", axis_names[self->axis],
                self->axis_value);
    fprintf(file, "\"real_time\": %.6g, \"cpu_time\": %.6g, \"time_unit\": \"ns\",\n     ",
            quantile(kept->wall, kept->sample_count, 0.5),
            quantile(kept->cpu, kept->sample_count, 0.5));
    fprintf(file, "\"items_per_second\": %.6g, ", rate);
    if (kept->bytes_per_item > 0)
        fprintf(file, "\"bytes_per_second\": %.6g, ", rate * kept->bytes_per_item);
    if (self->timed.is_fresh)
        fprintf(file, "\"empty_loop_time\": %.6g, ", kept->empty_loop);
    json_digest(file, "input_digest", kept->input_digest);
    fputs(", ", file);
    json_digest(file, "output_digest", kept->output_digest);
    for (size_t i = 0; i < kept->sample_count; i++)
        fprintf(file, "%s%.6g", i ? ", " : ",\n     \"samples\": [", kept->samples[i]);
    fputc(']', file);
}

typedef struct run {
    plan all;
    uint64_t seed;
} run;

static void write_results(FILE *file, const void *context)
{
    plan all = ((const run *)context)->all;
    fprintf(file, "{\n  \"format\": \"flipdrop-bench\", \"format_version\": %d,\n  ",
            FORMAT_VERSION);
    json_context(file, ((const run *)context)->seed);
    fputs(",\n  \"benchmarks\": [", file);
    const char *separator = "";
    for (size_t i = 0; i < all.count; i++) {
        if (all.benchmarks[i].standing != TIMED)
            continue;
        fprintf(file, "%s\n    {", separator);
        write_benchmark(file, &all.benchmarks[i]);
        fputc('}', file);
        separator = ",";
    }
    fputs("\n  ],\n  ", file);
    json_reasons(file, "skipped", all, SKIPPED);
    fputs(",\n  ", file);
    json_reasons(file, "wrong", all, WRONG);
    fputs("\n}\n", file);
}

void results_save(const char *path, plan all, uint64_t seed)
{
    save_file(path, write_results, &(run){all, seed});
}
