#include "core/processors.h"

#include <flipdrop.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long least(long a, long b)
{
    return a < b ? a : b;
}

/* The first two numbers in a control group's file. Any that it lacks is 0. */
static void read_numbers(const char *mount, const char *group, const char *name, long numbers[2])
{
    char path[PATH_MAX], line[64] = "", *rest;
    int length = snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", mount, group, name);
    FILE *file = length < PATH_MAX ? fopen(path, "re") : NULL;
    if (file && !fgets(line, sizeof line, file))
        *line = '\0';
    if (file)
        fclose(file);
    numbers[0] = strtol(line, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
}

/* In processors, rounded up. A group may run for `time` microseconds in each `period`. */
static long quota_of(const char *group)
{
    long both[2], time[2], period[2];
    read_numbers("", group, "cpu.max", both);
    if (both[0] > 0 && both[1] > 0)
        return (both[0] - 1) / both[1] + 1;
    read_numbers("/cpu", group, "cpu.cfs_quota_us", time); /* version 1 of control groups */
    read_numbers("/cpu", group, "cpu.cfs_period_us", period);
    return *time > 0 && *period > 0 ? (*time - 1) / *period + 1 : LONG_MAX;
}

/* A container's limit does not show in the affinity mask. It is the tightest quota of our
 * control group and those above it. scripts/harness/processors.py reads the same. */
static long quota(void)
{
    long tightest = quota_of("");
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return tightest;
    /* A line is NUMBER:CONTROLLERS:/GROUP, with no controllers in version 2. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *group = strchr(line, '/');
        if (!group || !(strstr(line, "::/") || strstr(line, "cpu,") || strstr(line, "cpu:")))
            continue;
        group[strcspn(group, "\n")] = '\0';
        for (; *group; *strrchr(group, '/') = '\0')
            tightest = least(tightest, quota_of(group));
    }
    fclose(groups);
    return tightest;
}

int processor_count(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count <= 1 ? 1 : (int)least(least(count, quota()), FLIPDROP_MAX_THREADS);
}
