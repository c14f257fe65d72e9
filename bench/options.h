/* The command line of `flipdrop bench`. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "bench/workloads/workload.h"

extern const char *const axis_names[AXES];

typedef struct options {
    char **patterns;
    size_t pattern_count;
    const char **backends; /* none means all */
    size_t backend_count;
    const char *json_path, *input_path;
    double seconds; /* 0 if not given */
    uint64_t batch; /* likewise */
    int size;       /* likewise */
    int threads;
    uint64_t seed;
    bool sweeps[AXES];
    bool list;
    int worker; /* the version of the protocol to serve, or 0 */
} options;

options options_parse(int argc, char **argv);
void options_free(options *self);

#endif
