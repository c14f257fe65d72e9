/* What the encodings of positions and games share with each other, and with the generators. */
#ifndef FUZZ_OTHELLO_POSITIONS_H
#define FUZZ_OTHELLO_POSITIONS_H

#include "fuzz/othello/hooks.h"

/* `previous` is the position of the case before, which a position may vary. */
sides take_position(byte_source *in, int size, sides previous);

/* Lays runs of the opponent's discs around `origin`. Each byte of `rays` decides one direction,
 * and most give the longest run that flips. */
void lay_star(sides *position, int size, int origin, uint64_t rays);
/* A position with nearly as many moves, or replies to a move, as any can have. */
sides crowded_position(byte_source *random, int size, uint64_t choice, int tweak);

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

/* Fills the bytes of a game that replaying must ignore. */
void add_junk(flipdrop_game *game, byte_source *random);
/* Makes one of SPOIL_KINDS mistakes in a record, which must have room for another move. Kind 0
 * is none. `where` and `value` are any bytes. */
enum { SPOIL_KINDS = 8 };
void spoil_game(flipdrop_game *game, int kind, int where, int value);

#endif
