/* The one way to start, watch and reap a child process.
 *
 * A child's time is counted so that a loaded or paused machine adds nothing to it: processor
 * time while it runs, and wall time only while it sleeps of its own accord. A hang is a stretch
 * of such time with no progress. Children die with their parent. */
#ifndef PROGRAM_CHILD_H
#define PROGRAM_CHILD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

typedef enum child_state {
    CHILD_RUNNING,
    CHILD_FINISHED, /* its work returned, or called child_finish() */
    CHILD_CRASHED,  /* by a signal of its own making, a sanitizer, or any exit */
    CHILD_HUNG,
    CHILD_KILLED, /* from outside, which says nothing about its code */
    CHILD_GAVE_UP /* it called fail() */
} child_state;

typedef enum child_output {
    OUTPUT_SHARED, /* both streams are the parent's */
    OUTPUT_LOGGED, /* standard error goes to `log`, and standard output nowhere */
    OUTPUT_SHOWN   /* the same, but standard output goes to the parent's standard error */
} child_output;

typedef struct child {
    child_state state;
    char cause[64];    /* of its end, as in "Segmentation fault" or "exited with status 3" */
    int signal;        /* that ended it, or 0 */
    bool is_sanitized; /* a sanitizer ended it */
    void *shared;      /* zeroed memory that both processes see */
    FILE *log;
    double seconds; /* spent so far */

    /* The rest is for child.c. */
    pid_t pid;
    struct vitals *vitals;
    size_t shared_bytes;
    uint64_t progress;
    double progress_at, paused_for, stopping_for;
    struct child *next;
} child;

child *child_start(void (*work)(const void *context, void *shared), const void *context,
                   size_t shared_bytes, child_output output);
/* Updates all children, once one has ended or a twentieth of a second has passed. */
void watch_children(void);
void child_wait(child *self);
/* Kills it if it still runs. */
void child_free(child *self);

/* From now on SIGINT, SIGTERM and SIGHUP are only noted, and passed on to the children, so that
 * the program can save its work. Starting a child does this too. */
void catch_stop_signals(void);
/* The one that has come, or 0. */
int stop_signal(void);
/* Ends this process as that signal would have. */
_Noreturn void die_by(int number);

/* The rest is for a child to call. Elsewhere it does nothing, unless it ends the process. */

_Noreturn void child_finish(void);
/* From now on, this many seconds with no progress are a hang. It starts at 0, for no limit. */
void set_hang_limit(double seconds);
void note_progress(void);
/* For code that cannot call note_progress(): any change in what `probe` returns is progress too.
 * It is called from another thread, until it is replaced by NULL. */
void probe_progress(uint64_t (*probe)(const void *context), const void *context);
double seconds_spent(void);

double wall_seconds(void);

#endif
