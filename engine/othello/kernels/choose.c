/* Picks a random move in every lane without leaving sliced form: counts the moves
 * with a tree of adders, scales the fraction, and walks back down the tree. */
#include "choose.h"

#include "arithmetic.h"

/* rank = (fraction * count) >> 16, by long multiplication. */
INLINE void scale(const vec fraction[FRACTION_BITS], const vec count[COUNT_BITS],
                  vec rank[COUNT_BITS])
{
    vec product[FRACTION_BITS + COUNT_BITS];
    UNROLL
    for (int i = 0; i < FRACTION_BITS; i++)
        product[i] = fraction[i] & count[0];
    product[FRACTION_BITS] = (vec){0};

    for (int bit = 1; bit < COUNT_BITS; bit++) {
        vec carry = {0}, *part = &product[bit];
        /* The top bits are seldom set in any lane. */
        if (vec_any(count[bit])) {
            UNROLL
            for (int i = 0; i < FRACTION_BITS; i++)
                part[i] = full_add(part[i], fraction[i] & count[bit], carry, &carry);
        }
        part[FRACTION_BITS] = carry;
    }
    UNROLL
    for (int i = 0; i < COUNT_BITS; i++)
        rank[i] = product[FRACTION_BITS + i];
}

/* One step of a binary search. Returns the lanes whose rank is past the `first`
 * squares, and there makes it a rank among the rest. */
INLINE vec skip_first(vec *rank, const vec *first, int bits)
{
    vec difference[COUNT_BITS], borrow = {0};
    UNROLL
    for (int i = 0; i < bits; i++) {
        difference[i] = vec_parity(rank[i], first[i], borrow);
        borrow = vec_majority(difference[i], first[i], borrow);
    }
    UNROLL
    for (int i = 0; i < bits - 1; i++)
        rank[i] = vec_select(borrow, rank[i], difference[i]);
    return ~borrow;
}

INLINE void select_each(vec *chosen, vec second, const vec *if_first, const vec *if_second,
                        int count)
{
    UNROLL
    for (int i = 0; i < count; i++)
        chosen[i] = vec_select(second, if_second[i], if_first[i]);
}

INLINE void find_row(const square_counts *counts, vec *rank, vec row[3])
{
    vec first[5], in_lower_half[4];
    row[2] = skip_first(rank, counts->half[0], 6);

    select_each(first, row[2], counts->pair[0], counts->pair[2], 5);
    row[1] = skip_first(rank, first, 5);

    select_each(first, row[1], counts->row[0], counts->row[2], 4);
    select_each(in_lower_half, row[1], counts->row[4], counts->row[SIZE - 2], 4);
    select_each(first, row[2], first, in_lower_half, 4);
    row[0] = skip_first(rank, first, 4);
}

/* `cells` is the chosen row, and each step keeps the half that holds the move. */
INLINE void find_column(vec cells[8], vec *rank, vec column[3])
{
    vec first[3], twos[2];
    first[0] = half_add(full_add(cells[0], cells[1], cells[2], &twos[0]), cells[3], &twos[1]);
    first[1] = half_add(twos[0], twos[1], &first[2]);
    column[2] = skip_first(rank, first, 3);

    select_each(cells, column[2], cells, cells + 4, 3);
    first[0] = half_add(cells[0], cells[1], &first[1]);
    column[1] = skip_first(rank, first, 2);

    select_each(cells, column[1], cells, cells + 2, 1);
    column[0] = skip_first(rank, cells, 1);
}

vec choose_moves(planes *restrict squares, const vec fraction[restrict FRACTION_BITS],
                 vec square[restrict 6])
{
    square_counts counts;
    vec rank[COUNT_BITS], row[3], column[3], in_row[8], in_column[8], cells[8];
    count_squares(squares, &counts);
    vec has_any = is_nonzero(counts.all, COUNT_BITS);
    scale(fraction, counts.all, rank);

    find_row(&counts, rank, row);
    decode(row, has_any, in_row);
    UNROLL
    for (int c = 0; c < 8; c++)
        cells[c] = (vec){0};
    for (int r = 0; r < SIZE; r++) {
        UNROLL
        for (int c = 0; c < SIZE; c++)
            cells[c] |= squares->at[8 * r + c] & in_row[r];
    }
    find_column(cells, rank, column);
    decode(column, has_any, in_column);

    for (int r = 0; r < SIZE; r++) {
        UNROLL
        for (int c = 0; c < SIZE; c++)
            squares->at[8 * r + c] = in_row[r] & in_column[c];
    }
    UNROLL
    for (int i = 0; i < 3; i++) {
        square[i] = column[i] & has_any;
        square[3 + i] = row[i] & has_any;
    }
    return has_any;
}
