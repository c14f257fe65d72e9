/* What the encoding of games shares with that of positions. */
#ifndef FUZZ_OTHELLO_POSITIONS_H
#define FUZZ_OTHELLO_POSITIONS_H

#include "fuzz/othello/hooks.h"

/* `previous` is the position of the case before, which a position may vary. */
sides take_position(byte_source *in, int size, sides previous);

/* How a side picks its moves. Random games seldom come near the rules' extremes. */
typedef enum policy {
    PLAY_ANY,
    PLAY_FIRST,
    PLAY_LAST,
    PLAY_MOST_FLIPS,
    PLAY_FEWEST_FLIPS,
    PLAY_FEWEST_REPLIES,
    PLAY_MOST_REPLIES
} policy;

/* One of `legal`, which is not empty. `chance` breaks ties. */
int choose_move(int size, sides position, uint64_t legal, policy rule, uint8_t chance);

#endif
