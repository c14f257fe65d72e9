#include "ops/candidate/load.h"

#include "ops/candidate/module.h"
#include "program/program.h"
#include "program/supervisor.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

volatile uint64_t candidate_calls;

static void **libraries;
static size_t library_count;

const char *candidate_label(void)
{
    static const char *label;
    static bool is_known;
    if (!is_known && getenv(CANDIDATE_FOLDER))
        label = getenv(CANDIDATE_LABEL);
    is_known = true;
    return label;
}

static _Noreturn void fail_to_load(void)
{
    const char *cause = dlerror(), *module = strstr(cause, "/module.so: ");
    fail("%s cannot be loaded: %s%s", candidate_label(),
         module ? module + strlen("/module.so: ") : cause,
         strstr(cause, "undefined symbol")
             ? "\nName the file that defines it with one more --candidate. An instrumented build "
               "keeps even the code that nothing calls."
             : "");
}

static void *load(const char *path, int binding)
{
    void *handle = dlopen(path, binding);
    if (!handle)
        fail_to_load();
    APPEND(libraries, library_count, handle);
    return handle;
}

/* Once loaded by its real path, a library answers to its soname, whatever its file is
 * called, and finds what it needs beside itself. */
static void load_libraries(const char *folder)
{
    char link[PATH_MAX], library[PATH_MAX];
    for (int i = 0;; i++) {
        snprintf(link, sizeof link, "%s/library-%d", folder, i);
        if (!realpath(link, library))
            return;
        load(library, RTLD_NOW);
    }
}

static const offer *open_module(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/module.so", folder);
    load_libraries(folder);
    /* An instrumented module keeps unused code, whose calls need never be resolved. */
    module_entry *entry = __extension__(module_entry *) dlsym(load(path, RTLD_LAZY), MODULE_ENTRY);
    if (!entry)
        fail_to_load();
    return entry(&candidate_calls);
}

const offer *candidate_offers(void)
{
    static const offer *offers;
    if (!offers && candidate_label()) {
        results_stream(); /* set aside before the user's code can print */
        offers = open_module(getenv(CANDIDATE_FOLDER));
    }
    return offers;
}

void start_candidate(double hang_seconds)
{
    enum { USUAL_SECONDS = 30 };
    if (!candidate_label())
        return;
    name_suspect(candidate_label(), "in candidate_init or a static constructor",
                 hang_seconds > 0 ? hang_seconds : USUAL_SECONDS);
    candidate_offers();
    clear_suspect();
}

void *candidate_library_at(size_t index)
{
    return candidate_offers() && index < library_count ? libraries[index] : NULL;
}
