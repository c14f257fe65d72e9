/* The operations that a candidate declares with FLIPDROP_GAME. `check` plays the two sides in step,
 * in fuzz/games. Called as an operation, one side does the work that is timed. */
#ifndef OPS_GAMES_GAMES_H
#define OPS_GAMES_GAMES_H

#include "ops/candidate/line.h"
#include "ops/digest.h"

/* A batch has one case and no columns. These are its options, and the kinds of work. */
extern const input_kind game_input;
enum { GAME_WORK, STARTS_DIGEST };
enum { COUNT_LEAVES, PLAY_OUT };

/* What they all are, but for the end of the name and the line. The answer is a number of leaves or
 * of plies, which depends on the names of the moves and not on their order. */
extern const operation game_operation;
flipdrop_error run_fast_game(void *line, const batch *in, answer *out);

static inline const flipdrop_side *side_of(const implementation *rules, const operation *op)
{
    const flipdrop_rules *game = line_of(rules, op)->game;
    return rules->offers ? &game->fast : &game->naive;
}

/* The same work in three steps, so that starting and naming can be left out of its time. */
typedef struct timed_game timed_game;
timed_game *timed_game_new(const flipdrop_side *side, const batch *in);
/* It may be run any number of times. */
uint64_t timed_game_run(timed_game *self);
void timed_game_free(timed_game *self);

static inline uint64_t text_key(const char *text)
{
    return digest_bytes(0, text, strlen(text));
}

/* A number chooses, among keys in any order, the one that is nearest to it by this measure. It
 * goes on choosing that key when others come and go. */
static inline uint64_t key_distance(uint64_t key, uint64_t choice)
{
    return digest_word(digest_word(0, choice), key);
}

#endif
