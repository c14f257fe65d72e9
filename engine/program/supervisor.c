#include "program/supervisor.h"

#include "program/child.h"
#include "program/program.h"

#include <signal.h>

typedef struct notes {
    char who[1024], when[64];
    int status;
} notes;

typedef struct program_call {
    int (*program)(void *context);
    void *context;
} program_call;

static notes *own_notes;

static void run_program(const void *context, void *shared)
{
    const program_call *wanted = context;
    own_notes = shared;
    own_notes->status = wanted->program(wanted->context);
}

void name_suspect(const char *who, const char *when, double hang_seconds)
{
    if (!own_notes)
        return;
    snprintf(own_notes->who, sizeof own_notes->who, "%s", who);
    snprintf(own_notes->when, sizeof own_notes->when, "%s", when);
    set_hang_limit(hang_seconds);
}

void clear_suspect(void)
{
    name_suspect("", "", 0);
}

static void accuse(const child *run, const notes *left)
{
    fprintf(stderr, "flipdrop: %s ", left->who);
    if (run->state == CHILD_HUNG)
        fprintf(stderr, "hung %s: %s\n", left->when, run->cause);
    else if (run->is_sanitized)
        fprintf(stderr, "was stopped by a sanitizer (see --sanitize) %s\n", left->when);
    else
        fprintf(stderr, run->signal ? "crashed (%s) %s\n" : "%s %s\n", run->cause, left->when);
}

static int status_of(const child *run)
{
    const notes *left = run->shared;
    if (stop_signal() || run->signal == SIGPIPE)
        die_by(stop_signal() ? stop_signal() : SIGPIPE);
    if (run->state == CHILD_FINISHED || run->state == CHILD_GAVE_UP)
        return run->state == CHILD_FINISHED ? left->status : EXIT_TROUBLE;
    if (run->state == CHILD_KILLED)
        fail("the process that did the work was killed (%s)", run->cause);
    if (!*left->who)
        fail("internal error: the process that did the work ended early (%s)", run->cause);
    accuse(run, left);
    return EXIT_FINDING;
}

int supervise(int (*program)(void *context), void *context)
{
    for (bool is_retry = false;; is_retry = true) {
        child *run = child_start(run_program, &(program_call){program, context}, sizeof(notes),
                                 OUTPUT_SHARED);
        child_wait(run);
        if (run->state != CHILD_HUNG || is_retry) {
            int status = status_of(run);
            child_free(run);
            return status;
        }
        fprintf(stderr, "%s seems to hang. Starting again, to be sure.\n",
                ((notes *)run->shared)->who);
        child_free(run);
    }
}
