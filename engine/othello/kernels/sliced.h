/* Bit-sliced form: LANES positions at once, with one vector (a plane) for each
 * square and one bit of it for each position. Neighbouring squares are then other
 * vectors, so the rules need no shifts and no edge masks, only AND and OR.
 * A sliced number is an array of planes, the lowest bit first.
 */
#ifndef OTHELLO_SLICED_H
#define OTHELLO_SLICED_H

#include "kernel.h"
#include "simd/plane.h"

enum { LANES = 64 * PLANE_WORDS };

/* A load waits for a recent store whose address has the same low bits. With this padding, sets
 * of planes that lie side by side have no such pairs near each other. */
enum { PADDING_PLANES = 21 };

/* transpose() turns either view into the other. Planes of squares off the board
 * mean nothing. */
typedef union planes {
    plane at[64 + PADDING_PLANES];
    uint64_t of_lane[LANES];
} planes;

typedef struct sliced_position {
    planes mover, opponent;
} sliced_position;

#define ROW_OF(set, row) ((set)->at + 8 * (ptrdiff_t)(row))

enum axis { COLUMN, DIAGONAL, ANTIDIAGONAL, ROW, AXES };

/* Neither this row nor its neighbours are on an edge, so it stands for any such. */
enum { MIDDLE_ROW = 2 };

/* With many registers and ternary logic, the circuits are short enough to be unrolled. Otherwise
 * they go round loops, so that a ply's code fits the processor's cache of decoded instructions. */
#ifdef MANY_REGISTERS
enum { UNROLLS_ROWS = true };
#define FOR_EACH_ROW(row, first, end) \
    UNROLL                            \
    for (ptrdiff_t row = (first); (row) < (end); (row)++)
#else
enum { UNROLLS_ROWS = false };
#define FOR_EACH_ROW(row, first, end) for (ptrdiff_t row = (first); (row) < (end); (row)++)
#endif

/* What is known of a position's moves before one is chosen. */
typedef struct sliced_mobility {
    planes legal;
    /* Along each axis, the opponent's runs that have a mover's disc at one end, and so flip if a
     * disc is placed at the other. */
    planes backed[AXES];
} sliced_mobility;

/* Each lane's list of moves. A move is eight planes, so that transposing one of
 * `words` gives eight moves as bytes. */
enum { SQUARE_BITS = 6, PASS_BIT = 6, SIDE_BIT = 7 };
typedef struct sliced_records {
    planes words[FLIPDROP_MAX_MOVES / 8];
} sliced_records;

#define MOVE_OF_PLY(records, ply) (&(records)->words[(ply) / 8].at[(ply) % 8 * 8])

#define transpose KERNEL(transpose)
#define unslice_number KERNEL(unslice_number)
#define sliced_moves KERNEL(sliced_moves)
#define sliced_play KERNEL(sliced_play)
#define find_mobility KERNEL(find_mobility)
#define play_legal KERNEL(play_legal)

void transpose(planes *bits);

/* Gives each lane's number as its word of `numbers`. */
enum { MOST_NUMBER_BITS = 16 };
void unslice_number(const plane *number, int bits, planes *numbers);

void sliced_moves(const planes *mover, const planes *opponent, planes *legal);

/* Plays on `square` in the lanes of `among` where that is legal, and leaves just
 * those in `among`. The other lanes pass. In all, the sides swap. `after` may be `before`. */
void sliced_play(const sliced_position *before, const plane square[SQUARE_BITS], plane *among,
                 sliced_position *after);

/* The same two, for a caller that picks each square from the legal ones. */
void find_mobility(const sliced_position *position, sliced_mobility *mobility);
void play_legal(const sliced_position *before, const sliced_mobility *mobility,
                const plane square[SQUARE_BITS], const plane *among, sliced_position *after);

INLINE bool is_inner(int index)
{
    return index > 0 && index < SIZE - 1;
}

INLINE bool can_flip(enum axis axis, int row, int column)
{
    return (axis == ROW || is_inner(row)) && (axis == COLUMN || is_inner(column));
}

/* Sets `is[n]` in the lanes of `among` where the three-bit number is n. */
INLINE void decode(const plane number[3], plane among, plane is[8])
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

/* In each lane, the squares of the one row that `in_row` marks, but for `margin` at each end. */
INLINE void gather_row(const planes *squares, const plane in_row[8], int margin, plane cells[SIZE])
{
    plane gathered[SIZE];
    UNROLL
    for (int column = margin; column < SIZE - margin; column++)
        gathered[column] = in_row[0] & squares->at[column];
    FOR_EACH_ROW (row, 1, SIZE) {
        UNROLL
        for (int column = margin; column < SIZE - margin; column++)
            gathered[column] = or_and(gathered[column], in_row[row], squares->at[8 * row + column]);
    }
    UNROLL
    for (int column = margin; column < SIZE - margin; column++)
        cells[column] = gathered[column];
}

#endif
