/* Legal moves in two sweeps of the board, forwards and backwards. Each follows four
 * directions and keeps their runs in registers, since stores are what limit the speed. */
#include "sliced.h"

#ifdef MANY_REGISTERS
/* The opponent's discs in one row that are in a run from a disc of the mover's, by column.
 * The runs head down to the left, straight down, and down to the right. */
typedef struct open_runs {
    plane heading[3][SIZE];
} open_runs;

/* Going backwards is going forwards on a board that has been given half a turn. */
#define SQUARE(set, row, column) \
    (set)->at[is_backwards ? 9 * (SIZE - 1) - 8 * (row) - (column) : 8 * (row) + (column)]

/* A move is an empty square that a run reaches. */
INLINE void sweep_row(const planes *restrict mover, const planes *restrict opponent,
                      planes *restrict legal, open_runs *runs, int row, bool is_backwards)
{
    const open_runs above = *runs;
    plane along_row = {0};
    UNROLL
    for (int column = 0; column < SIZE; column++) {
        plane flippable = SQUARE(opponent, row, column), reach = along_row;
        if (column > 0)
            along_row = and_or(flippable, along_row, SQUARE(mover, row, column - 1));
        UNROLL
        for (int way = 0; way < 3; way++) {
            int from = column + 1 - way;
            if (row == 0 || from < 0 || from >= SIZE)
                continue;
            plane run = above.heading[way][from];
            reach |= run;
            runs->heading[way][column] = and_or(flippable, run, SQUARE(mover, row - 1, from));
        }
        if (is_backwards) {
            reach |= SQUARE(legal, row, column);
            reach &= ~(flippable | SQUARE(mover, row, column));
        }
        SQUARE(legal, row, column) = reach;
    }
}

INLINE void sweep(const planes *mover, const planes *opponent, planes *legal, bool is_backwards)
{
    open_runs runs = {0};
    UNROLL
    for (int row = 0; row < SIZE; row++)
        sweep_row(mover, opponent, legal, &runs, row, is_backwards);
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

void find_mobility(const sliced_position *position, sliced_mobility *mobility)
{
    sliced_moves(&position->mover, &position->opponent, &mobility->legal);
}
#endif
