/* Bit-sliced form: LANES positions at once, with one vector (a plane) for each
 * square and one bit of it for each position. Neighbouring squares are then other
 * vectors, so the rules need no shifts and no edge masks, only AND and OR.
 * A sliced number is an array of planes, the lowest bit first.
 */
#ifndef OTHELLO_SLICED_H
#define OTHELLO_SLICED_H

#include "kernel.h"

enum { LANES = 64 * VEC_WORDS };

/* transpose() turns either view into the other. Planes of squares off the board
 * mean nothing. */
typedef union planes {
    vec at[64];
    uint64_t of_lane[LANES];
} planes;

typedef struct sliced_position {
    planes mover, opponent;
} sliced_position;

/* Each lane's list of moves. A move is eight planes, so that transposing one of
 * `words` gives eight moves as bytes. */
enum { PASS_BIT = 6, SIDE_BIT = 7 };
typedef union sliced_records {
    vec of_ply[FLIPDROP_MAX_MOVES][8];
    planes words[FLIPDROP_MAX_MOVES / 8];
} sliced_records;

enum axis { ROWS, DIAGONALS, ANTIDIAGONALS, COLUMNS, AXES };

/* Along each axis, the opponent's discs whose run has a mover's disc at an end.
 * A disc placed at the other end flips the run, so moves and flips both start here. */
typedef struct backed_runs {
    planes along[AXES];
} backed_runs;

#define transpose KERNEL(transpose)
#define sliced_moves KERNEL(sliced_moves)
#define sliced_moves_and_runs KERNEL(sliced_moves_and_runs)
#define sliced_play KERNEL(sliced_play)

void transpose(planes *bits);

void sliced_moves(const planes *mover, const planes *opponent, planes *legal);
void sliced_moves_and_runs(const sliced_position *position, planes *legal, backed_runs *runs);

/* `placed` holds one legal move for each lane, or none for a pass. The sides swap. */
void sliced_play(const sliced_position *before, const backed_runs *runs, const planes *placed,
                 sliced_position *after);

/* Sets `is[n]` in the lanes of `among` where the three-bit number is n. */
INLINE void decode(const vec number[3], vec among, vec is[8])
{
    is[0] = among;
    UNROLL
    for (int bit = 0; bit < 3; bit++) {
        UNROLL
        for (int low = 0; low < 1 << bit; low++) {
            is[low + (1 << bit)] = is[low] & number[bit];
            is[low] &= ~number[bit];
        }
    }
}

#endif
