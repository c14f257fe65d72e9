#include "table.h"

#include "bench/workloads/ceiling.h"
#include "contenders.h"
#include "machine.h"
#include "measure.h"
#include "ops/candidate/load.h"
#include "program/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* They grow to fit a candidate's names. */
static int workload_width = 27, backend_width = 10;

static void widen(int *width, const char *text)
{
    *width = (int)strlen(text) > *width ? (int)strlen(text) : *width;
}

void table_print_heading(FILE *out, const options *wanted, plan all)
{
    for (const benchmark *each = all.benchmarks; each < all.benchmarks + all.count; each++) {
        widen(&workload_width, each->whole.workload->name);
        widen(&backend_width, each->backend);
    }
    machine here = machine_here();
    fprintf(out, "flipdrop %s, commit %s, seed %" PRIu64 ", %d thread%s\n", flipdrop_version(),
            here.harness_commit, wanted->seed, wanted->threads, wanted->threads == 1 ? "" : "s");
    fprintf(out, "%s\n", here.processor);
    if (candidate_label())
        fprintf(out, "%s, commit %s\n", candidate_label(), here.commit);
    fprintf(out, "%s: %s\n\n", here.compiler, here.flags);
    fprintf(out, "%-*s %-*s %-21s %7s %9s %9s\n", workload_width, "workload", backend_width,
            "backend", "  median rate", "spread", "each", "speed-up");
}

/* Prints three digits of `value`, and the unit that leaves it below 1000. */
static void print_scaled(FILE *out, double value, const char *const units[4])
{
    int unit = 0;
    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    fprintf(out, " %6.*f %s", value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value, units[unit]);
}

static void print_figures(FILE *out, const benchmark *self, const benchmark *naive)
{
    static const char *const counts[] = {" ", "k", "M", "G"};
    static const char *const times[] = {"ns", "us", "ms", "s "};
    const char *unit = self->whole.workload->unit;
    double time = median_time(&self->figures);

    print_scaled(out, 1e9 / time, counts);
    fprintf(out, " %s/s%*s %6.1f%%", unit, 10 - (int)strlen(unit), "",
            100 * spread(&self->figures));
    print_scaled(out, time, times);
    if (naive && self->axis == AXES)
        fprintf(out, " %8.1fx", median_time(&naive->figures) / time);
    else if (self->axis != AXES || self->figures.bytes_per_item > 0)
        fprintf(out, " %9s", "");
    if (self->figures.bytes_per_item > 0)
        fprintf(out, "  %6.0f MB/s", 1e3 * self->figures.bytes_per_item / time);
    if (self->axis != AXES)
        fprintf(out, "  %s %zu", axis_names[self->axis], self->axis_value);
}

static bool has_rank(const benchmark *self)
{
    return self->standing == TIMED && self->axis == AXES && strcmp(self->backend, CEILING) != 0;
}

static int fastest_first(const void *left, const void *right)
{
    if (!has_rank(left) || !has_rank(right))
        return has_rank(right) - has_rank(left);
    double a = median_time(&((const benchmark *)left)->figures),
           b = median_time(&((const benchmark *)right)->figures);
    return (a > b) - (a < b);
}

void table_print_group(FILE *out, plan group)
{
    /* The user's own functions for one job, or variants, are ranked. Backends come best first as
     * they are. */
    bool ranks = variant_at(1) || !workload_operation(group.benchmarks->whole.workload)->on_engine;
    group.benchmarks = duplicate(group.benchmarks, group.count * sizeof *group.benchmarks);
    if (ranks)
        qsort(group.benchmarks, group.count, sizeof *group.benchmarks, fastest_first);
    const benchmark *end = group.benchmarks + group.count, *naive = NULL;
    for (const benchmark *each = group.benchmarks; each < end; each++)
        if (each->standing == TIMED && strcmp(each->backend, REFERENCE) == 0)
            naive = each;

    for (const benchmark *each = group.benchmarks; each < end; each++) {
        fprintf(out, "%-*s %-*s", workload_width, each->whole.workload->name, backend_width,
                each->backend);
        if (each->standing == TIMED)
            print_figures(out, each, naive);
        else
            fprintf(out, "   %s: %s", each->standing == WRONG ? "WRONG" : "skipped", each->reason);
        if (ranks && has_rank(each))
            fprintf(out, "  #%d", (int)(each - group.benchmarks) + 1);
        fputc('\n', out);
    }
    const benchmark *fresh = group.benchmarks;
    while (fresh < end && !(fresh->standing == TIMED && fresh->timed.is_fresh))
        fresh++;
    if (fresh < end)
        fprintf(out, "%*s (the empty loop takes %.2f ns a call)\n", workload_width, "",
                fresh->figures.empty_loop);
    free(group.benchmarks);
    fflush(out);
}
