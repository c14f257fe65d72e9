#include "contenders.h"

#include "bench/workloads/ceiling.h"
#include "ops/registry.h"
#include "program/program.h"

#include <string.h>

static bool is_wanted(const options *wanted, const char *name)
{
    bool found = wanted->backend_count == 0;
    for (size_t i = 0; i < wanted->backend_count; i++) {
        /* Opening it resolves "auto", and refuses a backend that cannot run here. */
        implementation rules = contender_open(wanted->backends[i], 1);
        found |= strcmp(rules.name, name) == 0;
        implementation_close(&rules);
    }
    return found;
}

const char **contenders_chosen(const options *wanted)
{
    const char **names = NULL;
    size_t count = 0;
    for (size_t i = 0; implementation_name(i); i++)
        if (is_wanted(wanted, implementation_name(i)))
            APPEND(names, count, implementation_name(i));
    /* The ceiling is not our speed, so there is nothing in it for `compare` to guard. */
    if (!wanted->worker && is_wanted(wanted, CEILING))
        APPEND(names, count, CEILING);
    APPEND(names, count, NULL);
    return names;
}

implementation contender_open(const char *name, int threads)
{
    return strcmp(name, CEILING) == 0 ? ceiling : open_backend(name, threads);
}
