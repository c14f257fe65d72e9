/* The rules as Boolean circuits over planes, one line of the board at a time. */
#include "sliced.h"

typedef struct line {
    enum axis axis;
    ptrdiff_t start;
    int step, length;
} line;

/* Rows come first and columns last. Each covers the whole board, so rows can
 * start a result and columns finish it. A diagonal needs three squares to matter.
 * Lines of one length share a loop, which keeps the code within the processor's
 * cache of decoded instructions. */
#define FOR_EACH_LINE(visit, ...)                                                            \
    do {                                                                                     \
        for (ptrdiff_t row = 0; row < SIZE; row++)                                           \
            visit((line){ROWS, 8 * row, 1, SIZE}, __VA_ARGS__);                              \
        UNROLL                                                                               \
        for (int length = 3; length <= SIZE; length++) {                                     \
            ptrdiff_t slack = SIZE - length;                                                 \
            for (ptrdiff_t lower = 0; lower <= (slack > 0); lower++) {                       \
                visit((line){DIAGONALS, slack + lower * 7 * slack, 9, length}, __VA_ARGS__); \
                visit((line){ANTIDIAGONALS, length - 1 + lower * 9 * slack, 7, length},      \
                      __VA_ARGS__);                                                          \
            }                                                                                \
        }                                                                                    \
        for (ptrdiff_t column = 0; column < SIZE; column++)                                  \
            visit((line){COLUMNS, column, 8, SIZE}, __VA_ARGS__);                            \
    } while (0)

/* Square `i` of line `l`. */
#define ON_LINE(set, i) ((set)->at + l.start)[(i) * (ptrdiff_t)l.step]

INLINE void moves_on_line(line l, const planes *restrict mover, const planes *restrict opponent,
                          planes *restrict legal, backed_runs *restrict runs, bool keeps_runs)
{
    /* The runs with a mover's disc before them, and after. The line's ends are in no run. */
    vec before[SIZE], after[SIZE];
    int last = l.length - 1;
    before[0] = before[last] = after[0] = after[last] = (vec){0};
    UNROLL
    for (int i = 1; i < last; i++)
        before[i] = ON_LINE(opponent, i) & (ON_LINE(mover, i - 1) | before[i - 1]);
    UNROLL
    for (int i = last - 1; i > 0; i--)
        after[i] = ON_LINE(opponent, i) & (ON_LINE(mover, i + 1) | after[i + 1]);

    UNROLL
    for (int i = 0; i <= last; i++) {
        vec reach = l.axis == ROWS ? (vec){0} : ON_LINE(legal, i);
        if (i > 0)
            reach |= before[i - 1];
        if (i < last)
            reach |= after[i + 1];
        if (l.axis == COLUMNS)
            reach &= ~(ON_LINE(mover, i) | ON_LINE(opponent, i));
        ON_LINE(legal, i) = reach;
        if (keeps_runs && i > 0 && i < last)
            ON_LINE(&runs->along[l.axis], i) = before[i] | after[i];
    }
}

void sliced_moves(const planes *restrict mover, const planes *restrict opponent,
                  planes *restrict legal)
{
    FOR_EACH_LINE(moves_on_line, mover, opponent, legal, NULL, false);
}

void sliced_moves_and_runs(const sliced_position *restrict position, planes *restrict legal,
                           backed_runs *restrict runs)
{
    FOR_EACH_LINE(moves_on_line, &position->mover, &position->opponent, legal, runs, true);
}

/* The new disc spreads through the backed runs beside it, forwards and then back.
 * The squares won gather in `next->mover` until the columns make the position. */
INLINE void play_on_line(line l, const sliced_position *restrict now,
                         const backed_runs *restrict runs, const planes *restrict placed,
                         sliced_position *restrict next)
{
    const planes *backed = &runs->along[l.axis];
    vec won[SIZE];
    int last = l.length - 1;
    won[0] = ON_LINE(placed, 0);
    won[last] = ON_LINE(placed, last);
    UNROLL
    for (int i = 1; i < last; i++)
        won[i] = ON_LINE(placed, i) | (ON_LINE(backed, i) & won[i - 1]);
    UNROLL
    for (int i = last - 1; i > 0; i--)
        won[i] |= ON_LINE(backed, i) & won[i + 1];

    UNROLL
    for (int i = 0; i <= last; i++) {
        bool is_inner = i > 0 && i < last;
        vec all_won = l.axis == ROWS ? won[i] : ON_LINE(&next->mover, i);
        if (is_inner)
            all_won |= won[i];
        if (l.axis == COLUMNS) {
            ON_LINE(&next->mover, i) = ON_LINE(&now->opponent, i) & ~all_won;
            ON_LINE(&next->opponent, i) = ON_LINE(&now->mover, i) | all_won;
        } else if (l.axis == ROWS || is_inner) {
            ON_LINE(&next->mover, i) = all_won;
        }
    }
}

void sliced_play(const sliced_position *restrict before, const backed_runs *restrict runs,
                 const planes *restrict placed, sliced_position *restrict after)
{
    FOR_EACH_LINE(play_on_line, before, runs, placed, after);
}
