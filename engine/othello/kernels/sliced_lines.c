/* Legal moves, one line of the board at a time. A line needs few registers. */
#include "sliced.h"

#ifndef MANY_REGISTERS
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

/* Rows come first and columns last. Each covers the whole board, so rows can start a result and
 * columns finish it. A diagonal needs three squares to matter. Lines of one length share a loop. */
#define FOR_EACH_LINE(visit, ...)                                                                 \
    do {                                                                                          \
        for (ptrdiff_t row = 0; row < SIZE; row++)                                                \
            visit((line){ROW, 8 * row, SIZE}, __VA_ARGS__);                                       \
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
    UNROLL
    for (int i = 1; i < last; i++)
        before[i] = and_or(ON_LINE(opponent, i), before[i - 1], ON_LINE(mover, i - 1));
    UNROLL
    for (int i = last - 1; i > 0; i--)
        after[i] = and_or(ON_LINE(opponent, i), after[i + 1], ON_LINE(mover, i + 1));
}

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
    FOR_EACH_LINE(moves_on_line, mover, opponent, legal);
}

INLINE void keep_runs(line l, const sliced_position *restrict position, planes *restrict backed)
{
    plane before[SIZE], after[SIZE];
    runs_on_line(l, &position->mover, &position->opponent, before, after);
    UNROLL
    for (int i = 1; i < l.length - 1; i++)
        ON_LINE(&backed[l.axis], i) = before[i] | after[i];
}

/* A move is an empty square at the end of a backed run. `like_row` is a constant that is as near
 * to an edge as `row` is, as far as neighbours can tell. */
INLINE void moves_in_row(const sliced_position *restrict position, ptrdiff_t row, int like_row,
                         sliced_mobility *restrict mobility)
{
    UNROLL
    for (int column = 0; column < SIZE; column++) {
        plane reach = {0};
        UNROLL
        for (enum axis axis = 0; axis < AXES; axis++) {
            UNROLL
            for (int way = -1; way <= 1; way += 2) {
                int down = way * ROW_STEP[axis], beside = column + way * COLUMN_STEP[axis];
                if (can_flip(axis, like_row + down, beside))
                    reach |= ROW_OF(&mobility->backed[axis], row + down)[beside];
            }
        }
        plane discs =
            ROW_OF(&position->mover, row)[column] | ROW_OF(&position->opponent, row)[column];
        ROW_OF(&mobility->legal, row)[column] = reach & ~discs;
    }
}

NOINLINE void find_runs(const sliced_position *restrict position, planes *restrict backed)
{
    FOR_EACH_LINE(keep_runs, position, backed);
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
#endif
