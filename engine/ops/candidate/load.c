#include "ops/candidate/load.h"

#include "ops/candidate/module.h"
#include "ops/candidate/settings.h"
#include "ops/candidate/view.h"
#include "program/program.h"
#include "program/supervisor.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

volatile uint64_t candidate_calls;

static variant *variants, *judge;
static size_t variant_count;
static double start_seconds = 30; /* for each variant, under a supervisor */

const char *candidate_label(void)
{
    static const char *label;
    static bool is_known;
    if (!is_known)
        label = candidate_setting("label", 0);
    is_known = true;
    return label;
}

static _Noreturn void fail_to_load(void)
{
    const char *cause = dlerror(), *module = strstr(cause, "/module.so: ");
    fail("%s cannot be loaded: %s", candidate_label(),
         module ? module + strlen("/module.so: ") : cause);
}

/* Empties the list, since a later library may add to the same one. */
static void take_lines(variant *self, flipdrop_line **list)
{
    for (; list && *list; *list = (*list)->next)
        APPEND(self->lines, self->line_count, *list);
}

/* The judge has a namespace of its own. It would otherwise share with the code that it judges any
 * library of the same name, and the tables of C++ templates and inline functions. */
static Lmid_t namespace = LM_ID_BASE;

static void *load(variant *self, const char *path, int binding)
{
    void *handle =
        namespace == LM_ID_BASE ? dlopen(path, binding) : dlmopen(namespace, path, binding);
    if (!handle || dlinfo(handle, RTLD_DI_LMID, &namespace) != 0)
        fail_to_load();
    if (dlsym(handle, "flipdrop_pair_lines_1"))
        fail("%s was built with an older <flipdrop/pair.h>; build it again", path);
    /* Its lines are in a list of its own, or in ours if this program exports its symbols. */
    take_lines(self, dlsym(handle, "flipdrop_lines_2"));
    take_lines(self, &flipdrop_lines_2);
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

static int in_written_order(const void *left, const void *right)
{
    const flipdrop_line *a = *(flipdrop_line *const *)left, *b = *(flipdrop_line *const *)right;
    int by_file = strcmp(a->file, b->file);
    return by_file              ? by_file
           : a->line != b->line ? a->line - b->line
                                : strcmp(a->fast_name, b->fast_name);
}

/* Frees `who` and `folder`. */
static variant load_variant(const char *name, char *who, char *folder)
{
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
    if (self.lines)
        qsort(self.lines, self.line_count, sizeof(flipdrop_line *), in_written_order);

    clear_suspect();
    free(path);
    free(folder);
    free(who);
    return self;
}

static void load_all(const char *label)
{
    results_stream(); /* set aside before the user's code can print */
    const char *name, *folder = candidate_setting("folder", 0);
    for (size_t i = 0; (name = candidate_setting("variant", i)); i++)
        APPEND(variants, variant_count,
               load_variant(name, formatted("variant %s of %s", name, label),
                            formatted("%s/%s", folder, name)));
    if (!variants)
        APPEND(variants, variant_count,
               load_variant(NULL, formatted("%s", label), formatted("%s", folder)));
    if ((folder = candidate_setting("judge", 0))) {
        namespace = LM_ID_NEWLM;
        allow_new_names();
        variant base = load_variant(NULL, formatted("the base revision"), formatted("%s", folder));
        judge = duplicate(&base, sizeof base);
    }
}

const variant *variant_at(size_t index)
{
    if (!variants && candidate_label())
        load_all(candidate_label());
    return index < variant_count ? &variants[index] : NULL;
}

const variant *judge_variant(void)
{
    return judge;
}

void start_candidate(double hang_seconds)
{
    if (hang_seconds > 0)
        start_seconds = hang_seconds;
    variant_at(0);
}

void start_command(FILE *out, const char *command, const char *subject)
{
    const char *variables = candidate_setting("variables", 0);
    const char *options = candidate_setting("options", 0);
    fprintf(out, "%sflipdrop %s %s%s", variables ? variables : "", command, subject,
            options ? options : "");
}
