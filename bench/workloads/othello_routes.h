#ifndef BENCH_WORKLOADS_OTHELLO_ROUTES_H
#define BENCH_WORKLOADS_OTHELLO_ROUTES_H

#include "bench/workloads/workload.h"

/* One `step` call a move, each on the position that the last call gave. */
extern const route move_by_move;
/* Recognising and reading a file in memory, and replaying its games. */
extern const route from_wthor, from_transcripts;

#endif
