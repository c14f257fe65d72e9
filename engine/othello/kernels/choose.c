/* Picks a move in every lane without leaving sliced form, by walking back down
 * the tree of adders that counted the moves. */
#include "choose.h"

/* rank = (fraction * count) >> 16, by long multiplication from the fraction's lowest bit, for a
 * count of `bits` bits. Each step drops a bit that cannot matter any more. Drawing the
 * fraction on the way overlaps two long chains of dependent instructions. */
INLINE void scale(plane state[4], const plane *count, int bits, plane rank[COUNT_BITS])
{
    plane product[COUNT_BITS] = {0};
    for (int i = 0; i < FRACTION_BITS; i++) {
        plane fraction_bit;
        DRAW_WORD(state, fraction_bit);
        plane carry = product[0] & count[0] & fraction_bit;
        UNROLL
        for (int bit = 1; bit < bits; bit++)
            product[bit - 1] = full_add(product[bit], count[bit] & fraction_bit, carry, &carry);
        product[bits - 1] = carry;
    }
    UNROLL
    for (int bit = 0; bit < COUNT_BITS; bit++)
        rank[bit] = product[bit];
}

/* One step of a binary search. Returns the lanes whose rank is past the `first`
 * squares, and there makes it a rank among the rest. */
INLINE plane skip_first(plane *rank, const plane *first, int bits)
{
    plane difference[COUNT_BITS], borrow = {0};
    UNROLL
    for (int i = 0; i < bits; i++) {
        difference[i] = parity(rank[i], first[i], borrow);
        borrow = borrow_from(rank[i], first[i], borrow);
    }
    UNROLL
    for (int i = 0; i < bits - 1; i++)
        rank[i] = mux(borrow, rank[i], difference[i]);
    return ~borrow;
}

INLINE void select_each(plane *chosen, plane second, const plane *if_first, const plane *if_second,
                        int count)
{
    UNROLL
    for (int i = 0; i < count; i++)
        chosen[i] = mux(second, if_second[i], if_first[i]);
}

INLINE void find_row(const square_counts *counts, plane *rank, plane row[3])
{
    plane first[5], in_lower_half[4];
    row[2] = skip_first(rank, counts->half[0], 6);

    select_each(first, row[2], counts->pair[0], counts->pair[2], 5);
    row[1] = skip_first(rank, first, 5);

    select_each(first, row[1], counts->row[0], counts->row[2], 4);
    select_each(in_lower_half, row[1], counts->row[4], counts->row[SIZE - 2], 4);
    select_each(first, row[2], first, in_lower_half, 4);
    row[0] = skip_first(rank, first, 4);
}

/* `cells` is the chosen row, and each step keeps the half that holds the move. */
INLINE void find_column(plane cells[8], plane *rank, plane column[3])
{
    plane first[3], twos[2];
    first[0] = half_add(full_add(cells[0], cells[1], cells[2], &twos[0]), cells[3], &twos[1]);
    first[1] = half_add(twos[0], twos[1], &first[2]);
    column[2] = skip_first(rank, first, 3);

    select_each(cells, column[2], cells, cells + 4, 3);
    first[0] = half_add(cells[0], cells[1], &first[1]);
    column[1] = skip_first(rank, first, 2);

    select_each(cells, column[1], cells, cells + 2, 1);
    column[0] = skip_first(rank, cells, 1);
}

void find_square(const planes *restrict squares, const square_counts *restrict counts,
                 plane rank[restrict COUNT_BITS], plane square[restrict SQUARE_BITS])
{
    plane in_row[8], cells[8] = {0};
    find_row(counts, rank, square + 3);
    decode(square + 3, ALL_LANES, in_row);
    gather_row(squares, in_row, 0, cells);
    find_column(cells, rank, square);
}

void choose_square(const planes *restrict squares, plane streams[restrict 4],
                   plane square[restrict SQUARE_BITS], plane *restrict has_any)
{
    square_counts counts;
    plane rank[COUNT_BITS];
    count_squares(squares, &counts);
    *has_any = is_nonzero(counts.all, COUNT_BITS);
    /* The top bits are seldom set in any lane. */
    if (any_lane(counts.all[5]))
        scale(streams, counts.all, 6, rank);
    else if (any_lane(counts.all[4]))
        scale(streams, counts.all, 5, rank);
    else
        scale(streams, counts.all, 4, rank);
    find_square(squares, &counts, rank, square);
}
