/* How a random game chooses its moves. Uniform play seldom meets the rare rules, so each game takes
 * a style of its own. All that a style knows of a move is its name. */
#ifndef FUZZ_GAMES_STYLES_H
#define FUZZ_GAMES_STYLES_H

#include "fuzz/games/lockstep.h"

typedef enum manner {
    /* Names that begin alike, as a piece's moves mostly do, share one chance. A king then moves as
     * often as a queen does. */
    BY_PIECE,
    FAVOURITES, /* a few names come again and again, which fills a column or repeats a position */
    RARE_MOVES, /* a move is the likelier, the fewer times it has been legal */
    UNIFORM,
    MANNERS
} manner;

enum { NAME_SLOTS = 1 << 16 };

/* Starts out zeroed, and lasts from game to game. */
typedef struct style {
    manner manner;
    uint64_t taste; /* which decides the favourites */
    uint32_t times_legal[NAME_SLOTS];
} style;

/* The index of a move, or -1 if there is none that is not `barred`. That may be NULL. */
int move_in_style(style *self, const position *here, const bool *barred, randomness *random);

#endif
