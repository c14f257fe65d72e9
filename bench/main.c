/* flipdrop bench */
#include "input.h"
#include "measure.h"
#include "ops/candidate/load.h"
#include "ops/registry.h"
#include "program/child.h"
#include "program/program.h"
#include "program/supervisor.h"
#include "results.h"
#include "table.h"
#include "worker.h"

#include <string.h>

/* Feeding and checking the user's functions takes longer than running them. */
#define DEFAULT_SECONDS(benchmarks) ((candidate_label() ? 5 : 2) + 0.2 * (double)(benchmarks))

static void list_workloads(plan all)
{
    for (size_t start = 0; start < all.count; start += plan_group(all, start).count)
        fprintf(results_stream(), "%s\n", all.benchmarks[start].whole.workload->name);
}

static int name_the_wrong(plan all)
{
    int status = EXIT_WELL;
    for (const benchmark *each = all.benchmarks; each < all.benchmarks + all.count; each++) {
        if (each->standing != WRONG)
            continue;
        fprintf(stderr, "flipdrop: %s is wrong: %s; `", each->name, each->reason);
        start_command(stderr, "check", workload_operation(each->whole.workload)->name);
        fputs("` looks for a small case\n", stderr);
        status = EXIT_FINDING;
    }
    return status;
}

static bool is_candidate(const char *name)
{
    for (size_t i = 0; candidate_at(i); i++)
        if (strcmp(candidate_at(i)->name, name) == 0)
            return true;
    return false;
}

static void require_something_to_time(plan all)
{
    for (size_t i = 0; i < all.count; i++)
        if (all.benchmarks[i].standing == TO_BE_TIMED &&
            (!candidate_at(0) || is_candidate(all.benchmarks[i].backend)))
            return;
    if (candidate_at(0))
        fail("the candidate can run none of what was chosen; `flipdrop bench --list --candidate "
             "FILE` lists its workloads");
    fail("none of the chosen backends can run any of the chosen workloads");
}

static int run_benchmarks(plan all, const options *wanted)
{
    double seconds = wanted->seconds > 0 ? wanted->seconds : DEFAULT_SECONDS(all.count);
    /* By default, a busy machine checks as many of the user's answers as an idle one. */
    double (*clock)(void) =
        candidate_label() && wanted->seconds == 0 ? seconds_spent : wall_seconds;
    time_limit limit = {clock, clock() + seconds};
    bool prints_table = !wanted->json_path || strcmp(wanted->json_path, "-") != 0;
    require_something_to_time(all);

    if (prints_table)
        table_print_heading(results_stream(), wanted, all);
    catch_stop_signals();
    for (size_t start = 0; start < all.count && !stop_signal();) {
        plan group = plan_group(all, start);
        measure_group(group, limit, (double)group.count / (double)(all.count - start));
        if (prints_table && !stop_signal())
            table_print_group(results_stream(), group);
        start += group.count;
    }

    for (benchmark *each = all.benchmarks; each < all.benchmarks + all.count; each++)
        if (each->standing == TO_BE_TIMED) {
            each->standing = SKIPPED;
            snprintf(each->reason, sizeof each->reason, "the run was stopped before it");
        }
    int status = name_the_wrong(all);
    if (wanted->json_path)
        results_save(wanted->json_path, all, wanted->seed);
    return status;
}

typedef struct request {
    options wanted;
    own_input own;
} request;

static int bench(void *context)
{
    const request *self = context;
    const options *wanted = &self->wanted;
    start_candidate(0);
    plan all = plan_new(wanted, wanted->input_path ? self->own.workloads : NULL);
    int status = self->own.had_faults ? EXIT_FINDING : EXIT_WELL;
    if (wanted->list)
        list_workloads(all);
    else if (wanted->worker)
        worker_serve(all, wanted->seed);
    else if (run_benchmarks(all, wanted) == EXIT_FINDING)
        status = EXIT_FINDING;
    plan_free(&all);
    finish_output();
    return status;
}

int main(int argc, char **argv)
{
    request asked = {.wanted = options_parse(argc, argv)};
    if (asked.wanted.input_path)
        own_input_read(&asked.own, asked.wanted.input_path, asked.wanted.size);
    /* A worker is watched by the program that it serves. */
    int status = asked.wanted.worker ? bench(&asked) : supervise(bench, &asked);
    own_input_free(&asked.own);
    options_free(&asked.wanted);
    return status;
}
