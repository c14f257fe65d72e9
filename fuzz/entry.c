/* The entry point of libFuzzer and AFL++. One program holds every target.
 *
 * FLIPDROP_FUZZ_TARGET names the one to run; without it, the program's own name does, with
 * "_" for ".". FLIPDROP_FUZZ_BACKEND chooses a backend, and FLIPDROP_FUZZ_BLIND turns the
 * rule-level feedback off. FLIPDROP_FUZZ_CASES names a file that holds a `progress`. */
#include "fuzz/core/differential.h"
#include "fuzz/core/features.h"
#include "fuzz/core/finding.h"
#include "fuzz/core/isolation.h"
#include "fuzz/registry.h"
#include "program/program.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
EXPORTED int LLVMFuzzerInitialize(int *argc, char ***argv);
EXPORTED int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
EXPORTED size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
EXPORTED size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) __attribute__((weak));

enum { THREADS = 2 };

/* Shared with `flipdrop fuzz`, so that it outlives this process however that ends. */
typedef struct progress {
    uint64_t cases;      /* compared so far */
    uint64_t input_size; /* 0 between inputs */
    uint8_t input[4096];
} progress;

static finding running;
static bool is_in_input;
static tally *tallies;
static progress unshared, *shared = &unshared;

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
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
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
    if (scene_in_hand()->has_input) { /* the target has spelt out what it made of the bytes */
        running.data = scene_in_hand()->input;
        running.size = scene_in_hand()->input_size;
    }
    print_headline(stderr, running.test, found);
    print_input(stderr, &running);
    fputs("To reproduce and shrink it:\n", stderr);
    print_command(stderr, &running, NULL);
}

/* AFL++ takes an exit for the normal end of a run, and libFuzzer never sees an _exit. */
static void crash_if_in_input(void)
{
    if (!is_in_input)
        return;
    is_in_input = false;
    fputs("The code under test exited.\n", stderr);
    abort();
}

/* These two replace the C library's. The fuzzers call them too, to end on a signal.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
static _Noreturn void exit_for(const void *caller, int status)
{
    Dl_info theirs, ours;
    if (is_in_input && dladdr(caller, &theirs) && dladdr(&running, &ours) &&
        theirs.dli_fbase != ours.dli_fbase)
        crash_if_in_input();
    for (;;)
        syscall(SYS_exit_group, status);
}

EXPORTED void _exit(int status)
{
    exit_for(__builtin_return_address(0), status);
}

EXPORTED void _Exit(int status)
{
    exit_for(__builtin_return_address(0), status);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static progress *map_progress(const char *path)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = file < 0
                       ? MAP_FAILED
                       : mmap(NULL, sizeof(progress), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED)
        fail("%s: %s", path, strerror(errno));
    close(file);
    return mapped;
}

/* A case counts once, however many subjects it was given to. */
static void count_cases(void)
{
    uint64_t most = 0;
    for (tally *each = tallies; each < tallies + subject_count(); each++) {
        most = each->cases > most ? each->cases : most;
        each->cases = 0;
    }
    shared->cases += most;
}

int LLVMFuzzerInitialize(UNUSED int *argc, char ***argv)
{
    const char *chosen = getenv("FLIPDROP_FUZZ_TARGET");
    char name[128];
    snprintf(name, sizeof name, "%s", chosen ? chosen : basename(**argv));
    for (char *mark = name; !chosen && (mark = strchr(mark, '_'));)
        *mark = '.';
    running.test = target_named(name);
    if (!running.test)
        fail("there is no target '%s'; set FLIPDROP_FUZZ_TARGET", name);
    open_subjects(getenv("FLIPDROP_FUZZ_BACKEND"), THREADS);
    keep_tallies(tallies = allocate(subject_count(), sizeof *tallies));
    const char *progress_path = getenv("FLIPDROP_FUZZ_CASES");
    if (progress_path)
        shared = map_progress(progress_path);
    atexit(crash_if_in_input);
    at_quick_exit(crash_if_in_input);
    spare_reference(true);
    redirect_verdicts(&running.verdict, print_divergence);
    if (!getenv("FLIPDROP_FUZZ_BLIND"))
        listen_to_features(&__afl_area_ptr ? mark_for_afl : mark_for_libfuzzer);
    return 0;
}

/* Only libFuzzer calls this. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    size = LLVMFuzzerMutate(data, size, room);
    if (takes_trials(running.test))
        trial_steer_length(running.test->kind, data, size, seed);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    running.data = data;
    running.size = size;
    if (size > 0 && size <= sizeof shared->input) {
        memcpy(shared->input, data, size);
        shared->input_size = size;
    }
    is_in_input = true;
    run_target(running.test, data, size);
    is_in_input = false;
    shared->input_size = 0;
    count_cases();
    return 0;
}
