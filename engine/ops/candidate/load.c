#include "ops/candidate/load.h"

#include "ops/candidate/module.h"
#include "program/program.h"
#include "program/supervisor.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

volatile uint64_t candidate_calls;

static variant *variants;
static size_t variant_count;
static double start_seconds = 30; /* for each variant, under a supervisor */

const char *candidate_label(void)
{
    static const char *label;
    static bool is_known;
    if (!is_known && getenv(CANDIDATE_FOLDER))
        label = getenv(CANDIDATE_LABEL);
    is_known = true;
    return label;
}

__attribute__((format(printf, 1, 2))) static char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        fail("out of memory");
    va_end(arguments);
    return text;
}

static _Noreturn void fail_to_load(void)
{
    const char *cause = dlerror(), *module = strstr(cause, "/module.so: ");
    fail("%s cannot be loaded: %s", candidate_label(),
         module ? module + strlen("/module.so: ") : cause);
}

/* Empties the list, since a later library may add to the same one. */
static void take_lines(variant *self, flipdrop_pair_line **list)
{
    for (; list && *list; *list = (*list)->next)
        APPEND(self->lines, self->line_count, *list);
}

static void *load(variant *self, const char *path, int binding)
{
    void *handle = dlopen(path, binding);
    if (!handle)
        fail_to_load();
    /* Its lines are in a list of its own, or in ours if this program exports its symbols. */
    take_lines(self, dlsym(handle, "flipdrop_pair_lines_1"));
    take_lines(self, &flipdrop_pair_lines_1);
    return handle;
}

/* Once loaded by its real path, a library answers to its soname, whatever its file is
 * called, and finds what it needs beside itself. */
static void load_libraries(variant *self, const char *folder)
{
    char library[PATH_MAX];
    for (int i = 0;; i++) {
        char *link = formatted("%s/library-%d", folder, i);
        bool exists = realpath(link, library) != NULL;
        free(link);
        if (!exists)
            return;
        load(self, library, RTLD_NOW);
    }
}

/* A module calls its implementations "candidate" and "candidate-single". */
static offer renamed(offer made, const char *name)
{
    if (name)
        made.implementation = formatted("%s%s", name, made.implementation + strlen("candidate"));
    return made;
}

static void add_variant(const char *name)
{
    const char *label = candidate_label();
    char *who = name ? formatted("variant %s of %s", name, label) : formatted("%s", label);
    char *folder = formatted("%s/%s", getenv(CANDIDATE_FOLDER), name ? name : ".");
    char *path = formatted("%s/module.so", folder);
    name_suspect(who, "in candidate_init or a static constructor", start_seconds);

    variant self = {.name = name};
    load_libraries(&self, folder);
    /* An instrumented module keeps unused code, whose calls need never be resolved. */
    void *module = load(&self, path, RTLD_LAZY);
    module_entry *entry = __extension__(module_entry *) dlsym(module, MODULE_ENTRY);
    if (!entry)
        fail_to_load();
    for (const offer *each = entry(&candidate_calls); each->operation; each++)
        APPEND(self.offers, self.offer_count, renamed(*each, name));
    APPEND(variants, variant_count, self);

    clear_suspect();
    free(path);
    free(folder);
    free(who);
}

const variant *variant_at(size_t index)
{
    if (!variants && candidate_label()) {
        results_stream(); /* set aside before the user's code can print */
        const char *names = getenv(CANDIDATE_VARIANTS);
        while (names && *names) {
            size_t length = strcspn(names, " ");
            add_variant(formatted("%.*s", (int)length, names));
            names += length + strspn(names + length, " ");
        }
        if (!variants)
            add_variant(NULL);
    }
    return index < variant_count ? &variants[index] : NULL;
}

void start_candidate(double hang_seconds)
{
    if (hang_seconds > 0)
        start_seconds = hang_seconds;
    variant_at(0);
}

void start_command(FILE *out, const char *command, const char *subject)
{
    const char *variables = getenv(CANDIDATE_VARIABLES), *options = getenv(CANDIDATE_OPTIONS);
    fprintf(out, "%sflipdrop %s %s%s", variables ? variables : "", command, subject,
            options ? options : "");
}
