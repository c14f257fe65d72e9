#include "json.h"

#include "core/processors.h"
#include "machine.h"

#include <inttypes.h>
#include <time.h>

/* The length of the UTF-8 character at `text`, or 0 if there is none. */
static int character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return 1;
    int length = *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf8 ? 4 : 0;
    uint32_t code = *text & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void json_text(FILE *file, const char *key, const char *text)
{
    fprintf(file, "\"%s\": \"", key);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = character_length(at);
        if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
            fprintf(file, "\\u%04x", length ? *at : 0xfffd);
        else
            fwrite(at, 1, length, file);
        at += length ? length : 1;
    }
    fputc('"', file);
}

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
        json_text(file, texts[i][0], texts[i][1]);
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
        json_text(file, texts[i][0], texts[i][1]);
        fputs(", ", file);
    }
    fprintf(file, "\"workload_version\": %ld", work->version);
}

void json_reasons(FILE *file, const char *key, plan all, standing wanted)
{
    const char *separator = "";
    fprintf(file, "\"%s\": [", key);
    for (const benchmark *each = all.benchmarks; each < all.benchmarks + all.count; each++) {
        if (each->standing != wanted)
            continue;
        fprintf(file, "%s{", separator);
        json_text(file, "name", each->name);
        fputs(", ", file);
        json_text(file, "reason", each->reason);
        fputc('}', file);
        separator = ", ";
    }
    fputc(']', file);
}
