/* The functions from which suite.c makes the kind of input that all games share.
 * fuzz/core/kind.h says what each is for. */
#ifndef FUZZ_GAMES_HOOKS_H
#define FUZZ_GAMES_HOOKS_H

#include "fuzz/games/lockstep.h"
#include "fuzz/games/variation.h"

/* replay.c */
void replay_variation(const target *test, const uint8_t *data, size_t size);
/* Plays its moves, trying all the others on the way, and stays at its end. */
void follow_variation(lockstep *game, variation line);
/* Has replays try the other moves only at the end, which is far quicker and mostly enough. */
void skip_early_tries(bool skips);

/* counts.c */
/* The leaves `depth` plies on, with every position before them compared. */
uint64_t count_leaves(lockstep *game, int depth);
/* Diverges if the game's positions file states another count for a start. */
void expect_stated_count(lockstep *game, const char *start, int depth, uint64_t leaves);
void survey_game(const target *test);
void search_by_depth(const target *test, double seconds);

/* explore.c */
uint64_t explore_ply(const target *test, randomness *random, size_t length);

/* shrink.c */
byte_string shrink_variation(shrinker *self, const uint8_t *data, size_t size);
/* Whether the last variation that was shrunk fails only with the other moves tried on the way. */
bool last_fault_needs_tries(void);

#endif
