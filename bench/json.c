#include "json.h"

#include "core/processors.h"
#include "machine.h"
#include "ops/candidate/load.h"

#include <inttypes.h>
#include <time.h>

void json_digest(FILE *file, const char *key, uint64_t digest)
{
    fprintf(file, "\"%s\": \"%016" PRIx64 "\"", key, digest);
}

void json_context(FILE *file, uint64_t seed)
{
    machine here = machine_here();
    char date[32];
    struct tm now;
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S+00:00", gmtime_r(&(time_t){time(NULL)}, &now));
    const char *const texts[][2] = {
        {"date", date},
        {"host_name", here.host},
        {"executable", "flipdrop bench"},
        {"version", flipdrop_version()},
        {"commit", here.commit},
        {"processor", here.processor},
        {"compiler", here.compiler},
        {"flags", here.flags},
#ifdef __OPTIMIZE__
        {"library_build_type", "release"},
#else
        {"library_build_type", "debug"},
#endif
    };
    fputs("\"context\": {", file);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_json_member(file, texts[i][0], texts[i][1]);
        fputs(", ", file);
    }
    if (candidate_label()) {
        write_json_member(file, "candidate", candidate_label());
        fputs(", ", file);
        write_json_member(file, "harness_commit", here.harness_commit);
        fputs(", ", file);
    }
    fprintf(file, "\"num_cpus\": %d, \"mhz_per_cpu\": %d, \"caches\": [], ", processor_count(),
            here.megahertz);
    fprintf(file, "\"seed\": \"%" PRIu64 "\"}", seed);
}

void json_identity(FILE *file, const benchmark *self)
{
    const workload *work = self->whole.workload;
    const char *const texts[][2] = {{"name", self->name},
                                    {"workload", work->name},
                                    {"backend", self->backend},
                                    {"unit", work->unit}};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_json_member(file, texts[i][0], texts[i][1]);
        fputs(", ", file);
    }
    fprintf(file, "\"workload_version\": %ld", self->version);
}

void json_reasons(FILE *file, const char *key, plan all, standing wanted)
{
    const char *separator = "";
    fprintf(file, "\"%s\": [", key);
    for (const benchmark *each = all.benchmarks; each < all.benchmarks + all.count; each++) {
        if (each->standing != wanted)
            continue;
        fprintf(file, "%s{", separator);
        write_json_member(file, "name", each->name);
        fputs(", ", file);
        write_json_member(file, "reason", each->reason);
        fputc('}', file);
        separator = ", ";
    }
    fputc(']', file);
}
