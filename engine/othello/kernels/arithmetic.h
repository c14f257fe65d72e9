/* Adders for sliced numbers. */
#ifndef OTHELLO_ARITHMETIC_H
#define OTHELLO_ARITHMETIC_H

#include "sliced.h"

/* Each returns the sum's bit, and leaves the carry in its last argument. */
INLINE plane half_add(plane a, plane b, plane *carry)
{
    *carry = a & b;
    return a ^ b;
}

INLINE plane full_add(plane a, plane b, plane c, plane *carry)
{
    plane sum = parity(a, b, c);
    *carry = carry_from(a, b, c, sum);
    return sum;
}

/* Sets `bits` planes of `sum`, which may be `a`, and returns the carry out. */
INLINE plane add(plane *sum, const plane *a, const plane *b, int bits)
{
    plane carry;
    sum[0] = half_add(a[0], b[0], &carry);
    UNROLL
    for (int i = 1; i < bits; i++)
        sum[i] = full_add(a[i], b[i], carry, &carry);
    return carry;
}

/* To the same value in every lane. */
INLINE void set_number(plane *number, int bits, int value)
{
    UNROLL
    for (int i = 0; i < bits; i++)
        number[i] = (plane){0} - (uint64_t)(value >> i & 1);
}

/* Adds 1 in the lanes of `where`. */
INLINE void increment(plane *number, int bits, plane where)
{
    UNROLL
    for (int i = 0; i < bits; i++)
        number[i] = half_add(number[i], where, &where);
}

INLINE plane is_nonzero(const plane *number, int bits)
{
    plane any = {0};
    UNROLL
    for (int i = 0; i < bits; i++)
        any |= number[i];
    return any;
}

/* How many squares are set in each row, pair of rows, half and the whole board.
 * Parts that lie off a small board are left unset. No position has 64 moves. */
enum { COUNT_BITS = 6 };
typedef struct square_counts {
    plane row[8][4], pair[4][5], half[2][6], all[COUNT_BITS];
} square_counts;

INLINE void count_row(const plane *square, plane count[4])
{
    plane twos[4], fours[2];
    plane first = full_add(square[0], square[1], square[2], &twos[0]);
    plane second = full_add(square[3], square[4], square[5], &twos[1]);
    if (SIZE == 6) {
        count[0] = half_add(first, second, &twos[2]);
        count[1] = full_add(twos[0], twos[1], twos[2], &count[2]);
        count[3] = (plane){0};
    } else {
        count[0] = half_add(full_add(first, second, square[6], &twos[2]), square[7], &twos[3]);
        count[1] = half_add(full_add(twos[0], twos[1], twos[2], &fours[0]), twos[3], &fours[1]);
        count[2] = half_add(fours[0], fours[1], &count[3]);
    }
}

INLINE void count_squares(const planes *squares, square_counts *counts)
{
    FOR_EACH_ROW (pair, 0, SIZE / 2) {
        plane *upper = counts->row[2 * pair], *lower = counts->row[2 * pair + 1];
        count_row(&squares->at[16 * pair], upper);
        count_row(&squares->at[16 * pair + 8], lower);
        counts->pair[pair][4] = add(counts->pair[pair], upper, lower, 4);
    }
    counts->half[0][5] = add(counts->half[0], counts->pair[0], counts->pair[1], 5);
    if (SIZE == 6) {
        counts->all[5] = add(counts->all, counts->half[0], counts->pair[2], 5);
    } else {
        counts->half[1][5] = add(counts->half[1], counts->pair[2], counts->pair[3], 5);
        add(counts->all, counts->half[0], counts->half[1], COUNT_BITS);
    }
}

/* Adds up `count` planes of one weight. Returns the sum's bit, and leaves the carries, which are
 * half as many, in their place. */
INLINE plane add_column(plane *bits, int count)
{
    plane sum = half_add(bits[0], bits[1], &bits[0]);
    UNROLL
    for (int i = 2; i < count; i += 2)
        sum = i + 1 < count ? full_add(sum, bits[i], bits[i + 1], &bits[i / 2])
                            : half_add(sum, bits[i], &bits[i / 2]);
    return sum;
}

/* Only the count of the whole board, which takes a third fewer gates. */
INLINE void count_all(const planes *squares, plane all[COUNT_BITS])
{
    plane ones = {0}, twos = {0}, fours[2 * SIZE];
    FOR_EACH_ROW (row, 0, SIZE) {
        const plane *cells = ROW_OF(squares, row);
        plane carries[4] = {0};
        UNROLL
        for (int i = 0; i < SIZE / 2; i++)
            ones = full_add(ones, cells[2 * i], cells[2 * i + 1], &carries[i]);
        twos = full_add(twos, carries[0], carries[1], &fours[2 * row]);
        twos = full_add(twos, carries[2], carries[3], &fours[2 * row + 1]);
    }
    all[0] = ones, all[1] = twos;
    UNROLL
    for (int bit = 2; bit < COUNT_BITS; bit++)
        all[bit] = add_column(fours, ((2 * SIZE - 1) >> (bit - 2)) + 1);
}

#endif
