#include "results.h"

#include "json.h"
#include "measure.h"
#include "program/program.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    json_digest(file, "input_digest", kept->input_digest);
    fputs(", ", file);
    json_digest(file, "output_digest", kept->output_digest);
    for (size_t i = 0; i < kept->sample_count; i++)
        fprintf(file, "%s%.6g", i ? ", " : ",\n     \"samples\": [", kept->samples[i]);
    fputc(']', file);
}

static void write_results(FILE *file, plan all, uint64_t seed)
{
    fprintf(file, "{\n  \"format\": \"flipdrop-bench\", \"format_version\": %d,\n  ",
            FORMAT_VERSION);
    json_context(file, seed);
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

/* The file is written as `partial`, which then takes the place of `target`. */
typedef struct destination {
    char target[PATH_MAX], partial[PATH_MAX + 32];
    bool in_place; /* a device or a pipe must not be replaced */
} destination;

static destination destination_of(const char *path)
{
    destination self;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!*path)
        fail("--json needs the name of a file");
    if (exists && S_ISDIR(status.st_mode))
        fail("%s: %s", path, strerror(EISDIR));
    self.in_place = exists && !S_ISREG(status.st_mode);
    if (!realpath(path, self.target))
        snprintf(self.target, sizeof self.target, "%s", path);
    snprintf(self.partial, sizeof self.partial, "%s.%ld.partial", self.target, (long)getpid());
    return self;
}

void results_require_writable(const char *path)
{
    if (strcmp(path, "-") == 0)
        return;
    destination place = destination_of(path);
    if (place.in_place)
        return;
    FILE *file = fopen(place.partial, "w");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    fclose(file);
    unlink(place.partial);
}

void results_save(const char *path, plan all, uint64_t seed)
{
    if (strcmp(path, "-") == 0) {
        write_results(results_stream(), all, seed);
        return;
    }
    destination place = destination_of(path);
    FILE *file = fopen(place.in_place ? path : place.partial, "w");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    write_results(file, all, seed);
    bool written = !ferror(file);
    if (fclose(file) == 0 && written && (place.in_place || !rename(place.partial, place.target)))
        return;
    int cause = errno;
    unlink(place.partial);
    fail("%s: %s", path, strerror(cause));
}
