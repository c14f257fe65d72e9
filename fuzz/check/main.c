/* flipdrop check: every backend against the reference, with no fuzzer. */
#include "core/processors.h"
#include "fuzz/check/stages.h"
#include "fuzz/core/subjects.h"
#include "fuzz/core/triage.h"
#include "fuzz/registry.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char help[] =
    "usage: flipdrop check [PATTERN...] [options]\n\n"
    "Runs the corpus, exhaustive small cases, seeded random cases and known answers on every\n"
    "backend against the reference. A PATTERN is a shell glob over the names of targets.\n\n"
    "  --backend NAME        test this one only\n"
    "  --candidate FILE      test your own C, C++ or shared library in their place; repeat it\n"
    "                        for code in several files\n"
    "  --sanitize WHICH      build the candidate as `fuzz` does, with all, address or none\n"
    "  --corpus DIR          replay DIR/TARGET/* in place of the shipped corpus\n"
    "  --seed S              for the random cases (default 0)\n"
    "  --threads N           default: all processors\n"
    "  --time-limit SECONDS  call one input a hang after this (default 30; a candidate, 10)\n"
    "  --save DIR            keep each finding in a folder within DIR\n"
    "  --input FILE          run just this raw input, on one target\n"
    "  --bytes HEX           likewise, given in hexadecimal\n"
    "  --list                print the targets' names\n\n"
    "examples:\n"
    "  flipdrop check\n"
    "  flipdrop check 'othello8.*' --backend portable --seed 7\n"
    "  flipdrop check --candidate mine.c\n"
    "  flipdrop check --corpus campaign/corpus\n";

typedef struct options {
    const char *backend, *corpus, *save;
    uint64_t seed;
    int threads;
    double time_limit;
    bool lists, has_input;
    byte_string input;
} options;

typedef struct job {
    const options *chosen;
    const target *test;
    child worker;
    bool is_done;
} job;

static byte_string parse_bytes(const char *text)
{
    if (strlen(text) % 2 || text[strspn(text, "0123456789abcdefABCDEF")])
        fail("--bytes takes pairs of hexadecimal digits");
    byte_string bytes = {0};
    for (; *text; text += 2)
        put_number(&bytes, strtoul((char[]){text[0], text[1], 0}, NULL, 16), 1);
    return bytes;
}

static void parse_options(int argc, char **argv, options *chosen)
{
    static const struct option known[] = {{"backend", required_argument, NULL, 'b'},
                                          {"corpus", required_argument, NULL, 'c'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"threads", required_argument, NULL, 't'},
                                          {"time-limit", required_argument, NULL, 'T'},
                                          {"save", required_argument, NULL, 'S'},
                                          {"input", required_argument, NULL, 'i'},
                                          {"bytes", required_argument, NULL, 'x'},
                                          {"list", no_argument, NULL, 'l'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int option; (option = next_option(argc, argv, known)) != -1;) {
        switch (option) {
        case 'b':
            chosen->backend = optarg;
            break;
        case 'c':
            chosen->corpus = optarg;
            break;
        case 'S':
            chosen->save = optarg;
            break;
        case 's':
            chosen->seed = parse_number("--seed", optarg, 0, UINT64_MAX);
            break;
        case 't':
            chosen->threads = (int)parse_number("--threads", optarg, 1, FLIPDROP_MAX_THREADS);
            break;
        case 'T':
            chosen->time_limit = parse_seconds("--time-limit", optarg);
            break;
        case 'i':
        case 'x':
            free(chosen->input.data);
            chosen->input = option == 'i' ? read_file(optarg) : parse_bytes(optarg);
            chosen->has_input = true;
            break;
        case 'l':
            chosen->lists = true;
            break;
        default:
            fputs(help, results_stream());
            finish_output();
            exit(EXIT_WELL);
        }
    }
}

/* A build within a checkout reads the checkout's corpus, where `corpus add` writes. */
static const char *shipped_corpus(void)
{
    char *mark = installed_path("../fuzz/build.mk");
    bool in_checkout = access(mark, F_OK) == 0;
    free(mark);
    return installed_path(in_checkout ? "../corpus" : "share/flipdrop/corpus");
}

static bool is_wanted(const target *test, char **patterns, int count)
{
    for (int i = 0; i < count; i++)
        if (pattern_matches(patterns[i], test->name))
            return true;
    return count == 0;
}

static void require_matches(char **patterns, int count)
{
    for (int i = 0; i < count; i++) {
        size_t at = 0;
        while (target_at(at) && !is_wanted(target_at(at), &patterns[i], 1))
            at++;
        if (!target_at(at))
            fail("no target matches '%s'; `flipdrop check --list` names them", patterns[i]);
    }
}

/* The jobs end with one that has no target. */
static job *plan_jobs(const options *chosen, char **patterns, int count)
{
    size_t targets = 0, planned = 0;
    while (target_at(targets))
        targets++;
    require_matches(patterns, count);
    job *jobs = allocate(targets + 1, sizeof *jobs);
    for (size_t i = 0; i < targets; i++) {
        const target *test = target_at(i);
        if (!is_wanted(test, patterns, count))
            continue;
        if (next_subject(test, NULL))
            jobs[planned++] = (job){.chosen = chosen, .test = test};
        else
            fprintf(stderr, "Skipping %s, which %s lacks.\n", test->name, subject_at(0)->name);
    }
    blame(NULL);
    if (planned == 0)
        fail("no target is left to run");
    if (chosen->has_input && planned > 1)
        fail("an input belongs to one target; name it");
    return jobs;
}

static void run_job(const void *context)
{
    const job *self = context;
    const options *chosen = self->chosen;
    if (chosen->has_input) {
        run_input(self->test, chosen->input.data, chosen->input.size);
        return;
    }
    run_corpus(self->test, chosen->corpus);
    run_exhaustive(self->test);
    run_random(self->test, chosen->seed);
    run_known_answers(self->test);
}

static int report_job(job *self)
{
    const scene *left = self->worker.scene;
    int status = left->verdict.kind == PASSED     ? EXIT_WELL
                 : left->verdict.kind == TROUBLED ? EXIT_TROUBLE
                                                  : EXIT_FINDING;
    if (status == EXIT_WELL)
        fprintf(results_stream(), "ok    %-18s %5zu input%s\n", self->test->name, left->inputs_run,
                left->inputs_run == 1 ? "" : "s");
    if (status == EXIT_TROUBLE)
        child_copy_log(&self->worker, stderr);
    if (status == EXIT_FINDING) {
        fputs("FAIL  ", results_stream());
        triage(self->test, &self->worker, self->chosen->time_limit, self->chosen->save);
        fputc('\n', results_stream());
    }
    child_free(&self->worker);
    finish_output();
    return status;
}

/* Several run at once, and are reported in order. */
static int run_jobs(job *jobs, const options *chosen)
{
    int worst = EXIT_WELL, running = 0, failed = 0, status;
    job *unstarted = jobs, *unreported = jobs;
    while (unreported->test) {
        for (; unstarted->test && running < chosen->threads; unstarted++, running++)
            unstarted->worker =
                child_start((isolation){chosen->time_limit, false}, run_job, unstarted);
        pid_t ended = wait(&status);
        for (job *each = unreported; each < unstarted; each++)
            if (!each->is_done && each->worker.pid == ended) {
                child_ended(&each->worker, status);
                each->is_done = true;
                running--;
            }
        for (; unreported->is_done; unreported++) {
            int outcome = report_job(unreported);
            failed += outcome != EXIT_WELL;
            worst = outcome > worst ? outcome : worst;
        }
    }
    fprintf(results_stream(), "%d of %d targets passed.\n", (int)(unreported - jobs) - failed,
            (int)(unreported - jobs));
    return worst;
}

static void name_backends(const options *chosen)
{
    static const char *const all[] = {ALL_BACKENDS NULL};
    fputs("Backends:", results_stream());
    for (size_t i = 0; subject_at(i); i++)
        fprintf(results_stream(), " %s", subject_at(i)->name);
    int skipped = 0;
    for (const char *const *name = all; *name && !chosen->backend && subject_at(0)->engine;
         name++) {
        size_t i = 0;
        while (flipdrop_backend_name(i) && strcmp(flipdrop_backend_name(i), *name) != 0)
            i++;
        if (!flipdrop_backend_name(i))
            fprintf(results_stream(), "%s %s",
                    skipped++ ? "" : "; skipped, as they cannot run here:", *name);
    }
    fputc('\n', results_stream());
}

int main(int argc, char **argv)
{
    /* Static, so that a leak search finds what they point to still in use. */
    static options chosen = {.time_limit = 30};
    static job *jobs;
    chosen.threads = processor_count();
    parse_options(argc, argv, &chosen);
    open_subjects(chosen.backend, chosen.threads);
    jobs = plan_jobs(&chosen, argv + optind, argc - optind);
    int status = EXIT_WELL;
    if (chosen.lists) {
        for (const job *each = jobs; each->test; each++)
            fprintf(results_stream(), "%s\n", each->test->name);
    } else {
        chosen.corpus = chosen.corpus ? chosen.corpus : shipped_corpus();
        if (!chosen.has_input)
            require_corpus(chosen.corpus);
        name_backends(&chosen);
        status = run_jobs(jobs, &chosen);
    }
    finish_output();
    return status;
}
