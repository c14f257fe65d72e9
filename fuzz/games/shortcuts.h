/* Looks for a shorter way to a fault. Moves depend on each other, so few can simply be cut out of a
 * long game. Instead each player follows its own moves loosely, and leaves some out. */
#ifndef FUZZ_GAMES_SHORTCUTS_H
#define FUZZ_GAMES_SHORTCUTS_H

#include "fuzz/games/lockstep.h"

typedef struct move_list {
    int count;
    move_name names[FLIPDROP_MAX_PLIES];
} move_list;

/* Plays many shorter games that are like `failing`. Returns only if none of them fails. */
void try_shortcuts(lockstep *game, const char *start, const move_list *failing, uint64_t seed);

#endif
