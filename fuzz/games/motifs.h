/* A special rule, such as en passant or castling, shows as a move that changes an unusual number of
 * cells. Its faults need a rare position on top of that rare move, which random games seldom give.
 * So such a move and the one before it are kept as a motif, and are played again and again while
 * the rest of the board wanders. */
#ifndef FUZZ_GAMES_MOTIFS_H
#define FUZZ_GAMES_MOTIFS_H

#include "fuzz/games/styles.h"

enum { MOTIF_KINDS = 32, LONGEST_MOTIF = 200 };

typedef struct motif {
    const char *start; /* NULL until one is found */
    int length;
    move_name moves[LONGEST_MOTIF]; /* of which the last two are the motif itself */
} motif;

/* Starts out zeroed. Its arrays are by the number of cells that a move changed. */
typedef struct motif_book {
    uint64_t moves_seen, times_seen[MOTIF_KINDS];
    motif latest[MOTIF_KINDS];
} motif_book;

/* Looks at the move that led to the position in hand. */
void note_move(motif_book *self, const lockstep *game, const char *start);
/* NULL if no kind of move has been rare. */
const motif *choose_motif(const motif_book *self, randomness *random);

/* Begins a game, and plays up to the motif. */
void go_to_motif(lockstep *game, const motif *wanted);
/* Plays a random move for each player, such that the motif can still follow, and tries it there.
 * Returns false if it finds no such moves. */
bool wander_near_motif(lockstep *game, const motif *wanted, style *play, randomness *random);

#endif
