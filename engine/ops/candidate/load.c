/* The user's code as implementations, loaded from the module that was built for it. */
#include "ops/adapters.h"
#include "ops/candidate/module.h"
#include "program/program.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *load(const char *path, int binding)
{
    void *handle = dlopen(path, binding);
    if (!handle)
        fail("%s", dlerror());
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

static const implementation *open_module(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/module.so", folder);
    load_libraries(folder);
    /* An instrumented module keeps unused code, whose calls need never be resolved. */
    module_entry *entry = __extension__(module_entry *) dlsym(load(path, RTLD_LAZY), MODULE_ENTRY);
    if (!entry)
        fail("%s", dlerror());
    return entry();
}

/* What the user's code prints as it starts must not get among the results. */
static const implementation *open_module_quietly(const char *folder)
{
    fflush(stdout);
    int results = dup(STDOUT_FILENO);
    if (results < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        fail("standard output: %s", strerror(errno));
    const implementation *opened = open_module(folder);
    fflush(stdout);
    dup2(results, STDOUT_FILENO);
    close(results);
    return opened;
}

const implementation *candidate_at(size_t index)
{
    static const implementation *candidates;
    const char *folder = getenv(CANDIDATE_FOLDER);
    if (!folder)
        return NULL;
    if (!candidates)
        candidates = open_module_quietly(folder);
    for (size_t i = 0; i <= index; i++)
        if (!candidates[i].name)
            return NULL;
    return &candidates[index];
}
