#include "table.h"

#include "contenders.h"
#include "machine.h"
#include "measure.h"

#include <inttypes.h>
#include <string.h>

enum { WORKLOAD_WIDTH = 27, BACKEND_WIDTH = 10 };

void table_print_heading(FILE *out, const options *wanted)
{
    machine here = machine_here();
    fprintf(out, "flipdrop %s, commit %s, seed %" PRIu64 ", %d thread%s\n", flipdrop_version(),
            here.commit, wanted->seed, wanted->threads, wanted->threads == 1 ? "" : "s");
    fprintf(out, "%s\n%s: %s\n\n", here.processor, here.compiler, here.flags);
    fprintf(out, "%-*s %-*s %-21s %7s %9s %9s\n", WORKLOAD_WIDTH, "workload", BACKEND_WIDTH,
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

void table_print_group(FILE *out, plan group)
{
    const benchmark *end = group.benchmarks + group.count, *naive = NULL;
    for (const benchmark *each = group.benchmarks; each < end; each++)
        if (each->standing == TIMED && strcmp(each->backend, REFERENCE) == 0)
            naive = each;

    for (const benchmark *each = group.benchmarks; each < end; each++) {
        fprintf(out, "%-*s %-*s", WORKLOAD_WIDTH, each->whole.workload->name, BACKEND_WIDTH,
                each->backend);
        if (each->standing == TIMED)
            print_figures(out, each, naive);
        else
            fprintf(out, "   %s: %s", each->standing == WRONG ? "WRONG" : "skipped", each->reason);
        fputc('\n', out);
    }
    fflush(out);
}
