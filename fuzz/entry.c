/* The entry point of libFuzzer and AFL++. One program holds every target.
 *
 * FLIPDROP_FUZZ_TARGET names the one to run; without it, the program's own name does, with
 * "_" for ".". FLIPDROP_FUZZ_BACKEND chooses a backend, and FLIPDROP_FUZZ_BLIND turns the
 * rule-level feedback off. */
#include "fuzz/core/features.h"
#include "fuzz/core/finding.h"
#include "fuzz/core/subjects.h"
#include "fuzz/registry.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
EXPORTED int LLVMFuzzerInitialize(int *argc, char ***argv);
EXPORTED int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { THREADS = 2 };

static finding running;

/* libFuzzer reads this section after each run. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t counters[FEATURE_SLOTS];

static void mark_for_libfuzzer(uint32_t slot)
{
    counters[slot] = 1;
}

/* AFL++ numbers the guards that it is shown, and gives each a place in its map.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
extern uint8_t *__afl_area_ptr __attribute__((weak, visibility("default")));
EXPORTED void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop)
    __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

static uint32_t guards[FEATURE_SLOTS];

/* This runs with the compiler's own constructors, before the map's size is settled. */
__attribute__((constructor(2))) static void claim_afl_guards(void)
{
    if (&__afl_area_ptr)
        __sanitizer_cov_trace_pc_guard_init(guards, guards + FEATURE_SLOTS);
}

static void mark_for_afl(uint32_t slot)
{
    __afl_area_ptr[guards[slot]] = 1;
}

static void print_divergence(const verdict *found)
{
    running.verdict = *found;
    print_headline(stderr, running.test, found);
    print_input(stderr, &running);
    fputs("To reproduce and shrink it:\n", stderr);
    print_command(stderr, &running, NULL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    const char *chosen = getenv("FLIPDROP_FUZZ_TARGET");
    char name[64];
    snprintf(name, sizeof name, "%s", chosen ? chosen : basename(**argv));
    for (char *mark = name; !chosen && (mark = strchr(mark, '_'));)
        *mark = '.';
    running.test = target_named(name);
    if (!running.test)
        fail("there is no target '%s'; set FLIPDROP_FUZZ_TARGET", name);
    open_subjects(getenv("FLIPDROP_FUZZ_BACKEND"), THREADS);
    redirect_verdicts(&running.verdict, print_divergence);
    if (!getenv("FLIPDROP_FUZZ_BLIND"))
        listen_to_features(&__afl_area_ptr ? mark_for_afl : mark_for_libfuzzer);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    running.data = data;
    running.size = size;
    running.test->run(running.test, data, size);
    return 0;
}
