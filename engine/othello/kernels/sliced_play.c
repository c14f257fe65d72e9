/* A move changes only the four lines through its square. So these are gathered from the
 * board, the discs are flipped within them, and the flips are scattered back. */
#include "arithmetic.h"

/* Diagonals are numbered modulo 8, which joins each to the one that goes on from the opposite
 * edge. No run crosses the joint, since a disc on an edge cannot flip along a diagonal.
 * Where rows are a loop, the masks are listed twice, which saves taking the remainder. */
enum { LISTED_LINES = UNROLLS_ROWS ? 8 : 15 };

/* A stage whose results stay in registers is inlined. Else gcc would store them twice. */
#ifdef MANY_REGISTERS
#define STAGE INLINE
#else
#define STAGE NOINLINE
#endif

/* For each axis and each line along it, the lanes whose move is on that line. */
typedef struct line_masks {
    plane along[AXES][LISTED_LINES];
} line_masks;

/* The cells of the four lines through each lane's move. A row has a cell for each column.
 * The lines that cross the rows have one for each row. */
typedef struct line_cells {
    plane along[AXES][SIZE];
} line_cells;

/* The lanes whose move is on the line through this square. */
INLINE plane on_line(const line_masks *lines, enum axis axis, ptrdiff_t row, int column)
{
    ptrdiff_t offset = axis == COLUMN ? 0 : axis == DIAGONAL ? 7 - row : row;
    return UNROLLS_ROWS ? lines->along[axis][(offset + column) % 8]
                        : (lines->along[axis] + offset)[column];
}

/* The same sums, on sliced numbers. */
STAGE void find_lines(const plane square[restrict SQUARE_BITS], const plane *restrict among,
                      line_masks *restrict lines)
{
    const plane *column = square, *row = square + 3, seven_less_row[] = {~row[0], ~row[1], ~row[2]};
    plane diagonal[3], antidiagonal[3];
    decode(column, *among, lines->along[COLUMN]);
    decode(row, *among, lines->along[ROW]);
    add(diagonal, column, seven_less_row, 3);
    decode(diagonal, *among, lines->along[DIAGONAL]);
    add(antidiagonal, column, row, 3);
    decode(antidiagonal, *among, lines->along[ANTIDIAGONAL]);
    UNROLL
    for (int i = 8; i < LISTED_LINES; i++) {
        lines->along[DIAGONAL][i] = lines->along[DIAGONAL][i - 8];
        lines->along[ANTIDIAGONAL][i] = lines->along[ANTIDIAGONAL][i - 8];
    }
}

/* Each axis may have squares of its own. With `only_flippable`, the ends of the lines that cross
 * the rows are left out. */
INLINE void gather(const planes *const squares[ROW], const line_masks *restrict lines,
                   bool only_flippable, line_cells *restrict cells)
{
    FOR_EACH_ROW (row, only_flippable, SIZE - only_flippable) {
        plane cell[ROW] = {0};
        UNROLL
        for (int column = 0; column < SIZE; column++) {
            UNROLL
            for (enum axis axis = 0; axis < ROW; axis++) {
                const int margin = only_flippable && axis != COLUMN;
                plane square = ROW_OF(squares[axis], row)[column];
                if (column == margin)
                    cell[axis] = square & on_line(lines, axis, row, column);
                else if (column > margin && column < SIZE - margin)
                    cell[axis] = or_and(cell[axis], square, on_line(lines, axis, row, column));
            }
        }
        UNROLL
        for (enum axis axis = 0; axis < ROW; axis++)
            cells->along[axis][row] = cell[axis];
    }
}

/* Apart, since the row and the other lines together need too many registers. */
NOINLINE void gather_own_row(const planes *discs, const line_masks *lines, line_cells *cells)
{
    gather_row(discs, lines->along[ROW], 0, cells->along[ROW]);
}

NOINLINE void gather_mover(const planes *discs, const line_masks *lines, line_cells *cells)
{
    gather((const planes *[]){discs, discs, discs}, lines, false, cells);
    gather_own_row(discs, lines, cells);
}

NOINLINE void gather_opponent(const planes *discs, const line_masks *lines, line_cells *cells)
{
    gather((const planes *[]){discs, discs, discs}, lines, true, cells);
    gather_own_row(discs, lines, cells);
}

/* The runs of `through` that start next to a cell of `from`, in one direction of a line. */
INLINE void runs_in_line(const plane *from, const plane *through, int step, plane runs[SIZE])
{
    int i = step > 0 ? 1 : SIZE - 2;
    runs[i] = through[i] & from[i - step];
    UNROLL
    for (int more = 1; more < SIZE - 2; more++) {
        i += step;
        runs[i] = and_or(through[i], runs[i - step], from[i - step]);
    }
}

/* A run flips if it has the new disc at one end, and is backed by a mover's disc at the other.
 * Returns the lanes in which any does. */
INLINE plane flip_in_line(const plane *mover, const plane *opponent, const plane *placed,
                          plane flips[SIZE])
{
    plane backed[SIZE], forwards[SIZE], backwards[SIZE], any = {0};
    runs_in_line(mover, opponent, -1, backed);
    runs_in_line(placed, backed, 1, forwards);
    runs_in_line(mover, opponent, 1, backed);
    runs_in_line(placed, backed, -1, backwards);
    UNROLL
    for (int i = 1; i < SIZE - 1; i++)
        any |= flips[i] = forwards[i] | backwards[i];
    return any;
}

/* `like_row` is a constant that is on the edge if `row` is. */
INLINE void scatter_row(const sliced_position *before, const line_masks *restrict lines,
                        const line_cells *restrict won, ptrdiff_t row, int like_row,
                        sliced_position *after)
{
    UNROLL
    for (int column = 0; column < SIZE; column++) {
        plane moved = or_and(ROW_OF(&before->mover, row)[column], won->along[ROW][column],
                             lines->along[ROW][row]);
        UNROLL
        for (enum axis axis = 0; axis < ROW; axis++)
            if (can_flip(axis, like_row, column))
                moved = or_and(moved, won->along[axis][row], on_line(lines, axis, row, column));
        ROW_OF(&after->mover, row)[column] = ROW_OF(&before->opponent, row)[column] & ~moved;
        ROW_OF(&after->opponent, row)[column] = moved;
    }
}

STAGE void scatter(const sliced_position *before, const line_masks *restrict lines,
                   const line_cells *restrict won, sliced_position *after)
{
    scatter_row(before, lines, won, 0, 0, after);
    FOR_EACH_ROW (row, 1, SIZE - 1)
        scatter_row(before, lines, won, row, MIDDLE_ROW, after);
    scatter_row(before, lines, won, SIZE - 1, SIZE - 1, after);
}

void sliced_play(const sliced_position *before, const plane square[SQUARE_BITS], plane *among,
                 sliced_position *after)
{
    line_masks lines;
    line_cells mover, opponent, won;
    find_lines(square, among, &lines);
    gather_mover(&before->mover, &lines, &mover);
    gather_opponent(&before->opponent, &lines, &opponent);

    /* A lane whose square is taken loses its row, and with that every flip. */
    plane *in_row = lines.along[ROW], *in_column = lines.along[COLUMN], is_empty = {0};
    UNROLL
    for (int i = 0; i < SIZE; i++)
        is_empty |= in_column[i] & ~(mover.along[ROW][i] | opponent.along[ROW][i]);
    UNROLL
    for (int i = 0; i < SIZE; i++)
        in_row[i] &= is_empty;

    plane moved = {0};
    for (enum axis axis = 0; axis < AXES; axis++)
        moved |= flip_in_line(mover.along[axis], opponent.along[axis],
                              axis == ROW ? in_column : in_row, won.along[axis]);
    *among = moved &= is_empty;

    /* The new disc goes back with its row. */
    UNROLL
    for (int i = 0; i < SIZE; i++)
        won.along[ROW][i] =
            is_inner(i) ? or_and(won.along[ROW][i], in_column[i], moved) : in_column[i] & moved;
    scatter(before, &lines, &won, after);
}

/* The new disc spreads through the backed runs beside it, forwards and then back. */
INLINE void spread_in_line(const plane *placed, plane cells[SIZE])
{
    plane won[SIZE] = {[0] = placed[0], [SIZE - 1] = placed[SIZE - 1]};
    UNROLL
    for (int i = 1; i < SIZE - 1; i++)
        won[i] = or_and(placed[i], won[i - 1], cells[i]);
    UNROLL
    for (int i = SIZE - 2; i > 0; i--)
        cells[i] = won[i] = or_and(won[i], won[i + 1], cells[i]);
}

void play_legal(const sliced_position *before, const sliced_mobility *mobility,
                const plane square[SQUARE_BITS], const plane *among, sliced_position *after)
{
    line_masks lines;
    line_cells cells;
    const planes *backed = mobility->backed;
    find_lines(square, among, &lines);
    gather((const planes *[]){&backed[0], &backed[1], &backed[2]}, &lines, true, &cells);
    gather_row(&backed[ROW], lines.along[ROW], 1, cells.along[ROW]);
    FOR_EACH_ROW (axis, 0, AXES) /* unrolled as the rows are */
        spread_in_line(lines.along[axis == ROW ? COLUMN : ROW], cells.along[axis]);
    cells.along[ROW][0] = lines.along[COLUMN][0];
    cells.along[ROW][SIZE - 1] = lines.along[COLUMN][SIZE - 1];
    scatter(before, &lines, &cells, after);
}
