/* The command line of `flipdrop check`. */
#ifndef FUZZ_CHECK_OPTIONS_H
#define FUZZ_CHECK_OPTIONS_H

#include "fuzz/core/bytes.h"
#include "fuzz/core/verdict.h"
#include "program/program.h"

enum { HANG_SECONDS = 30, CANDIDATE_HANG_SECONDS = 10 };

typedef struct options {
    char **patterns;
    int pattern_count;
    const char *backend, *corpus, *save, *json_path;
    bool has_own_corpus;
    uint64_t seed;
    shard shard;
    int threads;
    double time_limit;   /* 0 if not given */
    double bulk_seconds; /* below 0 if not given */
    bool lists, keeps_going, only_written;
    bool only_surveys, shows_manifest; /* for the scripts */
    /* With --input or --bytes, only this is run. */
    bool has_input;
    byte_string input;
    const char *input_path;
    /* With --saw and --log: how a fuzzer failed on that input. */
    ending seen;
    const char *seen_log;
} options;

options parse_options(int argc, char **argv);

#endif
