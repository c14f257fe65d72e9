/* The workloads of the pairs and games that a candidate declares. Their naive sides are timed on
 * the same input as the fast ones, since they are among those being ranked. */
#ifndef BENCH_WORKLOADS_DECLARED_H
#define BENCH_WORKLOADS_DECLARED_H

#include "bench/workloads/workload.h"

workload pair_workload(const operation *op);
workload perft_workload(const operation *op);
workload playout_workload(const operation *op);

#endif
