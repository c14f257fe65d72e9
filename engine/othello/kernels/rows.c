/* The rules on rows. A shift moves whole words, so bits stray from one lane into the next. They
 * land in the first or last column, where no run along a row or a diagonal can lie. */
#include "rows.h"

#include "simd/plane.h"

void to_rows(const uint64_t *restrict words, vec rows[restrict 8])
{
    vec v[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        v[i] = vec_load(words + i * VEC_WORDS, VEC_WORDS);
    bytes_transpose(v);
    UNROLL
    for (int i = 0; i < 8; i++)
        rows[i] = v[i];
}

void from_rows(const vec rows[restrict 8], uint64_t *restrict words)
{
    vec v[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        v[i] = rows[i];
    bytes_transpose(v);
    UNROLL
    for (int i = 0; i < 8; i++)
        vec_store(words + i * VEC_WORDS, v[i], VEC_WORDS);
}

/* More of the processor's units can add than shift. */
INLINE vec to_the_right(vec cells)
{
    return cells + cells;
}

/* The squares just past the runs of one row, and some that are not empty. */
INLINE vec reach_in_row(vec mover, vec opponent)
{
    vec inner = opponent & inner_columns(SIZE), pairs = inner & inner >> 1;
    vec run = inner & mover >> 1;
    run = or_and(run, inner, run >> 1);
    UNROLL
    for (int found = 2; found < SIZE - 2; found += 2)
        run = or_and(run, pairs, run >> 2);
    return run >> 1 | (inner + (inner & to_the_right(mover)));
}

/* The squares of a row that are just past runs from the rows before it, by the runs' heading. */
typedef struct arrivals {
    vec left, straight, right;
} arrivals;

INLINE arrivals cross_row(arrivals in, vec mover_before, vec opponent)
{
    vec inner = opponent & inner_columns(SIZE);
    return (arrivals){and_or(inner, in.left, mover_before >> 1) >> 1,
                      and_or(opponent, in.straight, mover_before),
                      to_the_right(and_or(inner, in.right, to_the_right(mover_before)))};
}

void row_moves(const vec mover[restrict 8], const vec opponent[restrict 8], vec legal[restrict 8])
{
    vec reach[SIZE];
    arrivals down = {0}, up = {0};
    UNROLL
    for (int row = 0; row < SIZE; row++) {
        reach[row] = down.left | down.straight | down.right;
        if (row > 0)
            down = cross_row(down, mover[row - 1], opponent[row]);
        reach[row] |= reach_in_row(mover[row], opponent[row]);
    }
    UNROLL
    for (int row = SIZE - 1; row >= 0; row--) {
        vec empty = ~(mover[row] | opponent[row]) & bytes_splat((1 << SIZE) - 1);
        legal[row] = (reach[row] | up.left | up.straight | up.right) & empty;
        if (row < SIZE - 1)
            up = cross_row(up, mover[row + 1], opponent[row]);
    }
    UNROLL
    for (int row = SIZE; row < 8; row++)
        legal[row] = (vec){0};
}

/* Tables for bytes_look_up(). The first two are read through a window that slides with the row. */
static const uint8_t IS_SEVEN[24] = {[7] = 0xff};
static const uint8_t BIT_SEVEN_BELOW[24] = {[7] = 1, 2, 4, 8, 16, 32, 64, 128};
static const uint8_t COLUMN_BIT[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
static const uint8_t TOP_BIT[2][16] = {
    {0, 1, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8, 8, 8},
    {0, 16, 32, 32, 64, 64, 64, 64, 128, 128, 128, 128, 128, 128, 128, 128},
};

/* The row and the diagonals through a move each fit a byte, with a bit for each column. */
enum { ALONG_ROW, ALONG_DIAGONAL, ALONG_ANTIDIAGONAL, LINES };

/* The cells of a line that `disc` encloses. */
INLINE vec flips_in_line(vec mover, vec opponent, vec disc)
{
    /* A carry runs to the right as far as the first cell that is not the opponent's. */
    vec next = bytes_add(disc, disc);
    vec rightwards = bytes_excess(bytes_add(opponent, next) & mover, next);

    /* Nothing carries to the left, so there that cell is looked up, half a byte at a time. */
    vec left = bytes_excess(disc, bytes_splat(1)), stops = left & ~opponent;
    vec in_high = bytes_look_up(TOP_BIT[1], stops >> 4 & bytes_splat(15));
    vec closer = and_or(mover, bytes_excess(bytes_look_up(TOP_BIT[0], stops), in_high), in_high);
    return or_and(rightwards, bytes_subtract((vec){0}, closer), left & opponent);
}

/* Adds to `flips` what is enclosed in the column, going down the board if `way` is 1 and up if it
 * is -1. Returns a byte that is not 0 where anything is. */
INLINE vec flip_in_column(const vec *mover, const vec *opponent, const vec *discs, int way,
                          vec flips[SIZE])
{
    const int first = way > 0 ? 1 : SIZE - 2;
    vec runs[SIZE - 2], run = {0}, closed = {0}, any = {0};
    UNROLL
    for (int i = 0; i < SIZE - 2; i++)
        runs[i] = run = and_or(opponent[first + way * i], run, discs[first + way * (i - 1)]);
    UNROLL
    for (int i = SIZE - 3; i >= 0; i--) {
        closed = and_or(runs[i], closed, mover[first + way * (i + 1)]);
        flips[first + way * i] |= closed;
        any |= closed;
    }
    return any;
}

/* Sets `won` to the flips, and to the new disc too if `with_disc`. Returns the lanes with none. */
INLINE vec find_flips(const vec *mover, const vec *opponent, vec move, bool with_disc,
                      vec won[SIZE])
{
    const vec column = move & bytes_splat(7), row = move >> 3 & bytes_splat(7);
    const vec diagonal = column + (row ^ bytes_splat(7)), antidiagonal = column + row;
    vec on_line[SIZE][LINES], ours[LINES] = {0}, theirs[LINES] = {0};
    UNROLL
    for (int i = 0; i < SIZE; i++) {
        on_line[i][ALONG_ROW] = bytes_look_up(IS_SEVEN + 7 - i, row);
        on_line[i][ALONG_DIAGONAL] = bytes_look_up(BIT_SEVEN_BELOW + i, diagonal);
        on_line[i][ALONG_ANTIDIAGONAL] = bytes_look_up(BIT_SEVEN_BELOW + 7 - i, antidiagonal);
        UNROLL
        for (int line = 0; line < LINES; line++) {
            ours[line] = or_and(ours[line], mover[i], on_line[i][line]);
            theirs[line] = or_and(theirs[line], opponent[i], on_line[i][line]);
        }
    }

    /* A move past the last row gains a top bit, and so is looked up as no column. */
    vec disc = bytes_look_up(COLUMN_BIT, move | bytes_add(move, bytes_splat(128 - 8 * SIZE))) &
               bytes_splat((1 << SIZE) - 1) & ~(ours[ALONG_ROW] | theirs[ALONG_ROW]);
    vec flipped[LINES], discs[SIZE], any = {0};
    UNROLL
    for (int line = 0; line < LINES; line++)
        any |= flipped[line] = flips_in_line(ours[line], theirs[line], disc);
    UNROLL
    for (int i = 0; i < SIZE; i++) {
        discs[i] = disc & on_line[i][ALONG_ROW];
        won[i] = (vec){0};
    }
    any |= flip_in_column(mover, opponent, discs, 1, won);
    any |= flip_in_column(mover, opponent, discs, -1, won);

    vec is_flipless = bytes_are_zero(any);
    if (with_disc)
        flipped[ALONG_ROW] |= disc & ~is_flipless;
    UNROLL
    for (int i = 0; i < SIZE; i++) {
        UNROLL
        for (int line = 0; line < LINES; line++)
            if (line == ALONG_ROW || (i > 0 && i < SIZE - 1))
                won[i] = or_and(won[i], flipped[line], on_line[i][line]);
    }
    return is_flipless;
}

void row_flips(const vec mover[restrict 8], const vec opponent[restrict 8], vec move,
               vec flips[restrict 8])
{
    vec won[8] = {0};
    find_flips(mover, opponent, move, false, won);
    UNROLL
    for (int i = 0; i < 8; i++)
        flips[i] = won[i];
}

void row_play(vec mover[restrict 8], vec opponent[restrict 8], const vec *restrict move,
              vec *restrict is_flipless)
{
    vec won[SIZE];
    *is_flipless = find_flips(mover, opponent, *move, true, won);
    UNROLL
    for (int i = 0; i < SIZE; i++) {
        vec moved = mover[i] | won[i];
        mover[i] = opponent[i] & ~won[i];
        opponent[i] = moved;
    }
}
