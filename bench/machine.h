/* The machine and the build that figures come from. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

typedef struct machine {
    char host[256], processor[256];
    int megahertz;                         /* 0 if unknown */
    const char *commit, *compiler, *flags; /* of the candidate, if there is one */
    const char *harness_commit;
} machine;

machine machine_here(void);

#endif
