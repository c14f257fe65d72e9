/* Positions from ever new random games, for a candidate's moves and flips. */
#ifndef BENCH_WORKLOADS_OTHELLO_FEED_H
#define BENCH_WORKLOADS_OTHELLO_FEED_H

#include "bench/workloads/workload.h"

/* Fills `cases` with the plies from `first_ply` to `last_ply` of successive games, but for their
 * passes. */
void take_plies(batch *cases, uint64_t seed, int first_ply, int last_ply);

struct feed *open_position_feed(const recipe *wanted, const implementation *rules);

#endif
