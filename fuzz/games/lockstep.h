/* The sides of a game, played in step. Each position that they come to is compared: the lists of
 * moves by name, and what is shown. The variation that led there is always on the scene, so that a
 * crash or a hang names it too. */
#ifndef FUZZ_GAMES_LOCKSTEP_H
#define FUZZ_GAMES_LOCKSTEP_H

#include "fuzz/core/target.h"
#include "fuzz/games/player.h"

/* As the naive side has it. */
typedef struct position {
    int count; /* of moves */
    move_name *names;
    view seen;

    /* The rest is for lockstep.c. */
    int room, played;
    uint32_t *numbers; /* each side's own for each move: `room` of them for each side */
    uint16_t *slots;   /* a hash table of the names: 1 + an index, or 0 */
    size_t slot_mask, input_size;
} position;

typedef struct lockstep {
    const target *test;
    player **sides; /* the reference, and then the subjects */
    size_t side_count;
    uint64_t compared; /* positions, so far */
    int ply, deepest;  /* `deepest` is the length of the variation on the scene */
    position positions[FLIPDROP_MAX_PLIES + 1];
} lockstep;

/* A process plays one target's game, and has just one of these. */
lockstep *lockstep_for(const target *test);

/* Fails if every side refuses the position. */
void begin_game(lockstep *self, const char *start);
/* Plays move number `index` of the position, until end_game(). */
void advance(lockstep *self, int index);
/* Plays it, until take_back(). A side with an undo must then be as it was. */
void try_move(lockstep *self, int index);
void take_back(lockstep *self);
/* Has the sides that can undo go all the way back to the start. */
void end_game(lockstep *self);

/* The index of a move, or -1. */
int find_move(const position *self, move_name name);

static inline const position *position_in_hand(const lockstep *self)
{
    return &self->positions[self->ply];
}

static inline bool is_over(const lockstep *self)
{
    return position_in_hand(self)->count == 0 || self->ply == FLIPDROP_MAX_PLIES;
}

#endif
