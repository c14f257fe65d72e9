/* The functions from which suite.c makes the block puzzle's kinds of case and its targets.
 * fuzz/core/kind.h and fuzz/core/target.h say what each is for. */
#ifndef FUZZ_BLOCKS_HOOKS_H
#define FUZZ_BLOCKS_HOOKS_H

#include "fuzz/blocks/pieces.h"
#include "fuzz/core/target.h"

/* boards.c: the encoding. */
void take_board(byte_source *in, batch *cases, size_t index);
void put_board(byte_string *out, const batch *cases, size_t index);

/* layouts.c */
void exhaust_layouts(gatherer *out);
void sweep_5_by_5(gatherer *out, bool keeps_promises);
void sweep_6_by_5(gatherer *out, bool keeps_promises);

/* generate.c */
void generate_boards(randomness *random, batch *cases, bool keeps_promises);

/* features.c */
void reward_boards(const trial *test, const answer *expected);

/* shrink.c */
bool shrink_board(shrinker *self, size_t index);

/* known.c */
bool try_known_board(const implementation *rules, const operation *op, size_t index);

/* properties.c */
void run_blocks_explain(const target *self, const uint8_t *data, size_t size);
void run_blocks_generate(const target *self, const uint8_t *data, size_t size);
void misuse_blocks(const implementation *rules, byte_source in);

#endif
