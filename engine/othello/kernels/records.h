/* Recorded games played in sliced form. All lanes are at the same ply, so one whose
 * record left out a pass lags a move behind in it. A lane stops at the first thing
 * amiss, or at its record's end, and from then on only swaps sides. */
#ifndef OTHELLO_RECORDS_H
#define OTHELLO_RECORDS_H

#include "sliced.h"

/* Small numbers about each game, as bits of one word. */
enum {
    MOVES_LEFT = 0, /* 8 bits, negated so that counting up ends at 0 */
    PLIES = 8,      /* 8 bits: up to and with the last good move */
    WHITE_TO_MOVE = 16,
    NAMES_SIDES = 17,
};

typedef struct group {
    sliced_position position;
    planes notes;
    sliced_records moves;
    plane playing, has_just_passed;
    plane lagging[FLIPDROP_MAX_MOVES + 2]; /* the lanes, by how many passes they have left out */
    int ply, longest, most_lag;
} group;

#define slice_games KERNEL(slice_games)
#define play_ply KERNEL(play_ply)

/* `count` is at most LANES. A game with a bad start gets an empty board and no moves. */
void slice_games(group *g, const flipdrop_game *games, size_t count);

/* `legal` is the present position's moves, or NULL if the caller has no use for them. */
void play_ply(group *g, const planes *legal);

#endif
