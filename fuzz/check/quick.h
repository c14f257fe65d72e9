/* The quick stage of `check`: for one target, in one child, against the naive reference. */
#ifndef FUZZ_CHECK_QUICK_H
#define FUZZ_CHECK_QUICK_H

#include "fuzz/check/outcome.h"
#include "fuzz/core/isolation.h"

/* Fails unless the chosen corpus is a folder of inputs for these targets, in this release's
 * encoding. */
void require_corpus(const checkup *run);

/* Runs the corpus, all small cases, random inputs and known answers, but for the inputs that the
 * scene's bookmark has passed. Returns only if all was well. */
void run_quick_stage(const target *test, const options *chosen, scene *own);

#endif
