/* Work done in a process of its own, so that a crash or a hang is just another verdict. */
#ifndef FUZZ_CORE_ISOLATION_H
#define FUZZ_CORE_ISOLATION_H

#include "fuzz/core/target.h"
#include "fuzz/core/verdict.h"

#include <stdio.h>
#include <sys/types.h>

enum { MAX_INPUT_BYTES = 1 << 24 };

/* What a child leaves behind, however it ends. */
typedef struct scene {
    verdict verdict;
    size_t inputs_run;
    bool has_input; /* if it ended within run_input */
    size_t input_size;
    uint8_t input[MAX_INPUT_BYTES];
} scene;

typedef struct child {
    pid_t pid;
    scene *scene;
    FILE *log; /* all that it printed */
} child;

typedef struct isolation {
    double time_limit; /* in seconds, for each input */
    bool is_hasty;     /* spares the sanitizers their slow reports and leak search */
} isolation;

child child_start(isolation rules, void (*work)(const void *context), const void *context);
/* Completes the child's verdict, given its status from wait(2). */
void child_ended(child *self, int status);
void child_copy_log(const child *self, FILE *out);
void child_free(child *self);

/* Runs one input in a new child, to its end. */
child run_isolated(isolation rules, const target *test, const uint8_t *data, size_t size);

/* For a child to call: runs one input, which stays on the scene if it fails. */
void run_input(const target *test, const uint8_t *data, size_t size);
/* For a child to call: allows the next piece of work the whole time limit. */
void restart_clock(void);

#endif
