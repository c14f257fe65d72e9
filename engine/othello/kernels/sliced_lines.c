/* Legal moves, one line of the board at a time. A line needs few registers. */
#include "sliced.h"

static const int ROW_STEP[AXES] = {[COLUMN] = 1, [DIAGONAL] = 1, [ANTIDIAGONAL] = 1};
static const int COLUMN_STEP[AXES] = {[DIAGONAL] = 1, [ANTIDIAGONAL] = -1, [ROW] = 1};

typedef struct line {
    enum axis axis;
    ptrdiff_t start;
    int length;
} line;

/* Square `i` of line `l`. */
#define ON_LINE(set, i) \
    ((set)->at + l.start)[(i) * (ptrdiff_t)(8 * ROW_STEP[l.axis] + COLUMN_STEP[l.axis])]

/* The lines that cross the rows. Columns come last, so that they can finish a result that rows
 * began. A diagonal needs three squares to matter. Lines of one length share a loop. */
#define FOR_EACH_CROSSING_LINE(visit, ...)                                                        \
    do {                                                                                          \
        UNROLL                                                                                    \
        for (int length = 3; length <= SIZE; length++) {                                          \
            ptrdiff_t slack = SIZE - length;                                                      \
            for (ptrdiff_t lower = 0; lower <= (slack > 0); lower++) {                            \
                visit((line){DIAGONAL, slack + lower * 7 * slack, length}, __VA_ARGS__);          \
                visit((line){ANTIDIAGONAL, length - 1 + lower * 9 * slack, length}, __VA_ARGS__); \
            }                                                                                     \
        }                                                                                         \
        for (ptrdiff_t column = 0; column < SIZE; column++)                                       \
            visit((line){COLUMN, column, SIZE}, __VA_ARGS__);                                     \
    } while (0)

/* The opponent's runs with a mover's disc before them, and after. A line's ends are in no run. */
INLINE void runs_on_line(line l, const planes *mover, const planes *opponent, plane before[SIZE],
                         plane after[SIZE])
{
    int last = l.length - 1;
    before[0] = before[last] = after[0] = after[last] = (plane){0};
    before[1] = ON_LINE(opponent, 1) & ON_LINE(mover, 0);
    UNROLL
    for (int i = 2; i < last; i++)
        before[i] = and_or(ON_LINE(opponent, i), ON_LINE(mover, i - 1), before[i - 1]);
    after[last - 1] = ON_LINE(opponent, last - 1) & ON_LINE(mover, last);
    UNROLL
    for (int i = last - 2; i > 0; i--)
        after[i] = and_or(ON_LINE(opponent, i), ON_LINE(mover, i + 1), after[i + 1]);
}

#ifndef MANY_REGISTERS /* else sliced_sweeps.c is quicker */
INLINE void moves_on_line(line l, const planes *restrict mover, const planes *restrict opponent,
                          planes *restrict legal)
{
    plane before[SIZE], after[SIZE];
    runs_on_line(l, mover, opponent, before, after);
    UNROLL
    for (int i = 0; i < l.length; i++) {
        plane reach = l.axis == ROW ? (plane){0} : ON_LINE(legal, i);
        if (i > 0)
            reach |= before[i - 1];
        if (i < l.length - 1)
            reach |= after[i + 1];
        if (l.axis == COLUMN)
            reach &= ~(ON_LINE(mover, i) | ON_LINE(opponent, i));
        ON_LINE(legal, i) = reach;
    }
}

void sliced_moves(const planes *restrict mover, const planes *restrict opponent,
                  planes *restrict legal)
{
    for (ptrdiff_t row = 0; row < SIZE; row++)
        moves_on_line((line){ROW, 8 * row, SIZE}, mover, opponent, legal);
    FOR_EACH_CROSSING_LINE(moves_on_line, mover, opponent, legal);
}
#endif

INLINE void keep_runs(line l, const sliced_position *restrict position, planes *restrict backed)
{
    plane before[SIZE], after[SIZE];
    runs_on_line(l, &position->mover, &position->opponent, before, after);
    UNROLL
    for (int i = 1; i < l.length - 1; i++)
        ON_LINE(&backed[l.axis], i) = before[i] | after[i];
}

/* A move is an empty square at the end of a backed run. The row's own runs are found here, while
 * its squares are in registers. `like_row` is a constant that is as near
 * to an edge as `row` is, as far as neighbours can tell. */
INLINE void moves_in_row(const sliced_position *restrict position, ptrdiff_t row, int like_row,
                         sliced_mobility *restrict mobility)
{
    keep_runs((line){ROW, 8 * row, SIZE}, position, mobility->backed);
    UNROLL
    for (int column = 0; column < SIZE; column++) {
        plane ends[2 * AXES];
        int count = 0;
        UNROLL
        for (enum axis axis = 0; axis < AXES; axis++) {
            UNROLL
            for (int way = -1; way <= 1; way += 2) {
                int down = way * ROW_STEP[axis], beside = column + way * COLUMN_STEP[axis];
                if (can_flip(axis, like_row + down, beside))
                    ends[count++] = ROW_OF(&mobility->backed[axis], row + down)[beside];
            }
        }
        ROW_OF(&mobility->legal, row)
        [column] = and_neither(any_of(ends, count), ROW_OF(&position->mover, row)[column],
                               ROW_OF(&position->opponent, row)[column]);
    }
}

NOINLINE void find_runs(const sliced_position *restrict position, planes *restrict backed)
{
    FOR_EACH_CROSSING_LINE(keep_runs, position, backed);
}

void find_mobility(const sliced_position *restrict position, sliced_mobility *restrict mobility)
{
    find_runs(position, mobility->backed);
    moves_in_row(position, 0, 0, mobility);
    moves_in_row(position, 1, 1, mobility);
    FOR_EACH_ROW (row, 2, SIZE - 2)
        moves_in_row(position, row, MIDDLE_ROW, mobility);
    moves_in_row(position, SIZE - 2, SIZE - 2, mobility);
    moves_in_row(position, SIZE - 1, SIZE - 1, mobility);
}
