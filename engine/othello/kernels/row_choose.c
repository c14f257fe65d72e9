/* Picks a move in every lane without leaving rows, by counting them and a binary search. */
#include "rows.h"

#include "simd/plane.h"

static const uint8_t BITS_SET[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

static const uint8_t ALL_ONES[16] = {255, 255, 255, 255, 255, 255, 255, 255,
                                     255, 255, 255, 255, 255, 255, 255, 255};

/* In each byte, how many of the four bits from `first` up are set. */
INLINE vec count_in_half(vec cells, int first)
{
    return bytes_look_up(BITS_SET, cells >> first & bytes_splat(15));
}

/* Products need two bytes. */
typedef uint16_t as_pairs __attribute__((vector_size(VEC_BYTES)));

/* (fraction * count) >> 8. */
INLINE as_pairs scale_pairs(as_pairs low, as_pairs high, as_pairs count)
{
    return high * count + (low * count >> 8);
}

/* (fraction * count) >> 16, for the even bytes and then the odd ones. */
INLINE vec scale_bytes(vec low, vec high, vec count)
{
    as_pairs even =
        scale_pairs((as_pairs)low & 0xff, (as_pairs)high & 0xff, (as_pairs)count & 0xff);
    as_pairs odd = scale_pairs((as_pairs)low >> 8, (as_pairs)high >> 8, (as_pairs)count >> 8);
    return (vec)(even >> 8 | (odd & 0xff00));
}

/* One step of a binary search. Returns the lanes whose rank is past the `first` squares. There it
 * becomes a rank among the rest, and the square moves on by `distance`. */
INLINE vec skip_first(vec *rank, vec first, vec *square, int distance)
{
    vec rest = bytes_subtract(*rank, first), is_past = bytes_look_up(ALL_ONES, rest);
    *rank = vec_select(is_past, rest, *rank);
    *square = or_and(*square, is_past, bytes_splat((uint8_t)distance));
    return is_past;
}

void row_choose(const vec squares[8], const uint8_t *low, const uint8_t *high, vec *chosen)
{
    vec cells[8] = {0}, counts[8] = {0}, square = {0};
    UNROLL
    for (int i = 0; i < SIZE; i++) {
        cells[i] = squares[i];
        counts[i] = bytes_add(count_in_half(cells[i], 0), count_in_half(cells[i], 4));
    }
    /* Each odd entry becomes the count of a pair of rows, and entry 3 that of the first half. */
    UNROLL
    for (int i = 1; i < 8; i += 2)
        counts[i] = bytes_add(counts[i], counts[i - 1]);
    counts[3] = bytes_add(counts[3], counts[1]);
    vec total = bytes_add(counts[3], bytes_add(counts[5], counts[7]));
    vec rank = scale_bytes(bytes_load(low), bytes_load(high), total);

    UNROLL
    for (int round = 0; round < 3; round++) {
        const int half = 4 >> round;
        vec is_past = skip_first(&rank, counts[half - 1], &square, 8 * half);
        UNROLL
        for (int i = 0; i < half; i++) {
            cells[i] = vec_select(is_past, cells[i + half], cells[i]);
            counts[i] = vec_select(is_past, counts[i + half], counts[i]);
        }
    }
    UNROLL
    for (int round = 0; round < 3; round++) {
        const int half = 4 >> round;
        vec first = bytes_look_up(BITS_SET, cells[0] & bytes_splat((1 << half) - 1));
        cells[0] = vec_select(skip_first(&rank, first, &square, half), cells[0] >> half, cells[0]);
    }
    *chosen = vec_select(bytes_are_zero(total), bytes_splat(FLIPDROP_PASS), square);
}
