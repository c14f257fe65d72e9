#include "machine.h"

#include "build_facts.h"
#include "ops/candidate/load.h"
#include "ops/candidate/settings.h"

#include <flipdrop.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* The first value that /proc/cpuinfo gives for `key`. */
static bool cpu_fact(const char *key, char *value, size_t room)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return false;
    bool found = false;
    for (char line[256]; !found && fgets(line, sizeof line, file);) {
        const char *colon = strstr(line, ": ");
        found = colon && strncmp(line, key, strlen(key)) == 0;
        if (found)
            snprintf(value, room, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
    }
    fclose(file);
    return found;
}

/* Arm processors have numbers in place of a name. */
static void name_processor(char *name, size_t room, const char *architecture)
{
    char maker[32], part[32];
    if (cpu_fact("model name", name, room))
        return;
    if (cpu_fact("CPU implementer", maker, sizeof maker) && cpu_fact("CPU part", part, sizeof part))
        snprintf(name, room, "%s, implementer %s, part %s", architecture, maker, part);
    else
        snprintf(name, room, "%s", architecture);
}

/* With a candidate, it is the user's build that the figures are about. */
static const char *build_fact(const char *key, const char *ours)
{
    const char *theirs = candidate_setting(key, 0);
    return !candidate_label() ? ours : theirs ? theirs : "unknown";
}

machine machine_here(void)
{
    machine self = {.commit = build_fact("commit", built_commit),
                    .compiler = build_fact("compiler", COMPILER),
                    .flags = build_fact("flags", built_flags),
                    .harness_commit = built_commit};
    struct utsname system = {0};
    uname(&system);
    snprintf(self.host, sizeof self.host, "%s", system.nodename);
    name_processor(self.processor, sizeof self.processor, system.machine);
    char megahertz[32];
    if (cpu_fact("cpu MHz", megahertz, sizeof megahertz))
        self.megahertz = (int)strtol(megahertz, NULL, 10);
    return self;
}
