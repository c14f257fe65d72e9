/* Legal moves in two sweeps of the board, forwards and backwards. Each follows four
 * directions and keeps their runs in registers, since stores are what limit the speed. */
#include "sliced.h"

#ifdef MANY_REGISTERS
/* Runs head down to the left, straight down, down to the right, and along the row. */
enum { HEADINGS = 4 };
static const int DOWN[HEADINGS] = {1, 1, 1, 0}, RIGHT[HEADINGS] = {-1, 0, 1, 1};

/* Going backwards is going forwards on a board that has been given half a turn. */
#define SQUARE(set, row, column) \
    (set)->at[is_backwards ? 9 * (SIZE - 1) - 8 * (row) - (column) : 8 * (row) + (column)]

INLINE bool is_on_board(int row, int column)
{
    return row >= 0 && column >= 0 && column < SIZE;
}

/* `runs` has, for each heading and each square so far, the lanes in which the square is in a run
 * of the opponent's from a disc of the mover's. A move is an empty square that a run reaches. */
INLINE void visit(const planes *restrict mover, const planes *restrict opponent,
                  planes *restrict legal, plane runs[SIZE][SIZE][HEADINGS], int row, int column,
                  bool is_backwards)
{
    plane flippable = SQUARE(opponent, row, column), arriving[1 + HEADINGS];
    int count = 0;
    if (is_backwards)
        arriving[count++] = SQUARE(legal, row, column);
    UNROLL
    for (int way = 0; way < HEADINGS; way++)
        if (is_on_board(row - 2 * DOWN[way], column - 2 * RIGHT[way]))
            arriving[count++] = runs[row - DOWN[way]][column - RIGHT[way]][way];
    plane reach = any_of(arriving, count);
    SQUARE(legal, row, column) =
        is_backwards ? and_neither(reach, flippable, SQUARE(mover, row, column)) : reach;

    UNROLL
    for (int way = 0; way < HEADINGS; way++) {
        int from_row = row - DOWN[way], from_column = column - RIGHT[way];
        if (is_on_board(from_row - DOWN[way], from_column - RIGHT[way]))
            runs[row][column][way] = and_or(flippable, runs[from_row][from_column][way],
                                            SQUARE(mover, from_row, from_column));
        else if (is_on_board(from_row, from_column))
            runs[row][column][way] = flippable & SQUARE(mover, from_row, from_column);
    }
}

INLINE void sweep(const planes *mover, const planes *opponent, planes *legal, bool is_backwards)
{
    plane runs[SIZE][SIZE][HEADINGS];
    UNROLL
    for (int row = 0; row < SIZE; row++) {
        UNROLL
        for (int column = 0; column < SIZE; column++)
            visit(mover, opponent, legal, runs, row, column, is_backwards);
    }
}

NOINLINE void sweep_forwards(const planes *mover, const planes *opponent, planes *reach)
{
    sweep(mover, opponent, reach, false);
}

void sliced_moves(const planes *mover, const planes *opponent, planes *legal)
{
    sweep_forwards(mover, opponent, legal);
    sweep(mover, opponent, legal, true);
}
#endif
