#include "fuzz/core/triage.h"

#include "fuzz/core/finding.h"
#include "fuzz/core/shrink.h"
#include "ops/candidate/load.h"
#include "program/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A longer input makes a command that nobody would paste. */
enum { MOST_PASTED_BYTES = 1024, MAX_PATH = 4096 };

static void print_report(FILE *out, const finding *found, const child *run, const char *path)
{
    print_headline(out, found->test, &found->verdict);
    print_input(out, found);
    if (found->verdict.kind != DIVERGED)
        child_copy_log(run, out);
    if (strcmp(found->verdict.topic, "undefined-behavior") == 0 && candidate_label())
        fputs("This is undefined behaviour, not a wrong answer. To look past it, use "
              "--sanitize address.\n",
              out);
    if (path || found->size <= MOST_PASTED_BYTES) {
        fputs("To reproduce it:\n", out);
        print_command(out, found, path);
    } else {
        fputs("To reproduce it, run this command again with --save DIR.\n", out);
    }
}

static void make_folder(const char *path)
{
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail("%s: %s", path, strerror(errno));
}

static FILE *create(char *path, const char *folder, const char *id, const char *name)
{
    snprintf(path, MAX_PATH, "%s/%s/%s", folder, id, name);
    FILE *file = fopen(path, "wb");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    return file;
}

static void finish(FILE *file, const char *path)
{
    if (ferror(file) || fclose(file) != 0)
        fail("%s: %s", path, strerror(errno));
}

static uint32_t hash_text(uint32_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 16777619;
    return hash;
}

static void save(const finding *found, const child *run, const char *folder, char *input_path)
{
    char id[128], path[MAX_PATH];
    snprintf(id, sizeof id, "%s-%s-%08x", found->test->name, ending_name(found->verdict.kind),
             hash_text(hash_text(2166136261, found->verdict.backend), found->verdict.topic));
    snprintf(path, sizeof path, "%s/%s", folder, id);
    make_folder(folder);
    make_folder(path);

    FILE *file = create(input_path, folder, id, "input");
    fwrite(found->data, 1, found->size, file);
    finish(file, input_path);
    print_report(file = create(path, folder, id, "report.txt"), found, run, input_path);
    finish(file, path);
    if (has_cases(found)) {
        print_cases(file = create(path, folder, id, "case.txt"), found);
        finish(file, path);
    }
    print_json(file = create(path, folder, id, "finding.json"), found, id);
    finish(file, path);
}

void triage(const target *test, const child *failed, double time_limit, const char *folder)
{
    const scene *first = failed->scene;
    if (!first->has_input && first->verdict.kind != LEAKED) {
        print_headline(results_stream(), test, &first->verdict);
        child_copy_log(failed, results_stream());
        fputs("To reproduce it:\n", results_stream());
        start_command(results_stream(), "check", test, first->verdict.backend);
        fputc('\n', results_stream());
        return;
    }
    byte_string small = shrink(test, first->input, first->input_size, &first->verdict, time_limit);
    child again = run_isolated((isolation){time_limit, false}, test, small.data, small.size);
    bool repeats = again.scene->verdict.kind == first->verdict.kind;
    finding found = repeats ? (finding){test, again.scene->verdict, small.data, small.size}
                            : (finding){test, first->verdict, first->input, first->input_size};
    char input_path[MAX_PATH];
    if (folder)
        save(&found, repeats ? &again : failed, folder, input_path);
    print_report(results_stream(), &found, repeats ? &again : failed, folder ? input_path : NULL);
    if (!repeats)
        fputs("It could not be shrunk, so it may depend on the inputs that ran before it.\n",
              results_stream());
    child_free(&again);
    free(small.data);
}
