/* What `check` runs for one target, in a child process. Each stage returns only if
 * all was well. */
#ifndef FUZZ_CHECK_STAGES_H
#define FUZZ_CHECK_STAGES_H

#include "fuzz/core/bytes.h"
#include "fuzz/core/target.h"

/* The caller frees its data. */
byte_string read_file(const char *path);
/* Fails unless `corpus` is a folder of inputs in this release's encoding. */
void require_corpus(const char *corpus);

void run_corpus(const target *test, const char *corpus);
/* Every filling of each Othello line, and every layout of a 4x4 board. */
void run_exhaustive(const target *test);
void run_random(const target *test, uint64_t seed);
/* Published counts and the contests' samples, which the reference must give too. */
void run_known_answers(const target *test);

#endif
