/* The generators and routes from which the table of workloads is made. */
#ifndef OPS_WORKLOAD_PARTS_H
#define OPS_WORKLOAD_PARTS_H

#include "bench/workloads/workload.h"

/* The moves of random games, in the order played. */
void generate_moves_in_order(const workload *self, extent amount, uint64_t seed, batch *cases);
/* The same, shuffled, so that one position says nothing of the next. */
void generate_positions(const workload *self, extent amount, uint64_t seed, batch *cases);
/* Random games with their passes left out, as files have them. */
void generate_games(const workload *self, extent amount, uint64_t seed, batch *cases);
void generate_played_games(const workload *self, extent amount, uint64_t seed, batch *cases);
void generate_seed(const workload *self, extent amount, uint64_t seed, batch *cases);
/* Roots from the openings of random games. */
void generate_trees(const workload *self, extent amount, uint64_t seed, batch *cases);
void generate_boards(const workload *self, extent amount, uint64_t seed, batch *cases);

/* One `step` call a move, each on the position that the last call gave. */
extern const route move_by_move;
/* Recognising and reading a file in memory, then replaying, or validating and solving. */
extern const route from_wthor, from_transcripts, from_json;

#endif
