/* For routes that start from the bytes of a file, as the game commands do. */
#ifndef BENCH_WORKLOADS_FILES_H
#define BENCH_WORKLOADS_FILES_H

#include "bench/workloads/workload.h"

#include <flipdrop/formats.h>

enum { RECORDS_AT_ONCE = 1024 };

/* Answers the records that were just read, into `values`. */
typedef flipdrop_error record_answerer(const implementation *rules, const flipdrop_batch *read,
                                       void *values);

flipdrop_error read_and_answer(const implementation *rules, const task *input, answer *output,
                               flipdrop_format format, record_answerer *answer_records);

#endif
