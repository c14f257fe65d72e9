/* A stream: cases for a function of the user's, none of which repeats within a million. With fewer,
 * a memo table or the branch predictor would learn them, as it could not in the user's program. */
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

#include "bench/workloads/workload.h"
#include "digests.h"
#include "stopwatch.h"

typedef struct stream stream;

/* Each pass has as many cases as the recipe's amount. A stream that `keeps_cases` spends memory
 * so as to go round again quickly. */
stream *stream_new(recipe wanted, const implementation *rules, bool keeps_cases);
void stream_free(stream *self);

/* The number of passes after which the cases start again. */
size_t stream_lap(const stream *self);
/* Of the cases in the first pass. */
uint64_t stream_digest(const stream *self);
/* Times pass `number` of the lap. It is quickest if they are run in order. */
flipdrop_error stream_run(stream *self, size_t number, stopwatch *watch, pass *result);
/* Nanoseconds a case for a loop that only fetches each input and stores an output. */
double stream_empty_time(const stream *self);

#endif
