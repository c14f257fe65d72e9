/* Transposes a 64x64 matrix of bits in each word of the vectors. */
#include "simd/bytes.h"
#include "sliced.h"

/* Swaps blocks of `width` bits across the diagonal, between rows that are `distance` apart. */
INLINE void swap_blocks(plane *rows, int count, int distance, int width)
{
    const plane low_halves = (plane){0} + UINT64_MAX / ((UINT64_C(1) << width) + 1);
    UNROLL
    for (int i = 0; i < count; i++) {
        if (i & distance)
            continue;
        plane upper = rows[i], lower = rows[i + distance];
#ifdef TERNARY /* four operations in place of six */
        rows[i] = mux(~low_halves, lower << width, upper);
        rows[i + distance] = mux(low_halves, upper >> width, lower);
#else
        plane difference = (upper >> width ^ lower) & low_halves;
        rows[i] = upper ^ difference << width;
        rows[i + distance] = lower ^ difference;
#endif
    }
}

/* Three of the six rounds of swaps touch only eight rows, which stay in registers. */
INLINE void three_rounds(plane *first_row, int stride)
{
    plane rows[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        rows[i] = first_row[i * stride];
    swap_blocks(rows, 8, 4, 4 * stride);
    swap_blocks(rows, 8, 2, 2 * stride);
    swap_blocks(rows, 8, 1, stride);
    UNROLL
    for (int i = 0; i < 8; i++)
        first_row[i * stride] = rows[i];
}

void transpose(planes *bits)
{
    for (int i = 0; i < 8; i++) {
#ifdef VEC_HAS_BYTES /* the first three move whole bytes, which shuffles do sooner */
        plane rows[8];
        UNROLL
        for (int row = 0; row < 8; row++)
            rows[row] = bits->at[8 * row + i];
        bytes_transpose(rows);
        UNROLL
        for (int row = 0; row < 8; row++)
            bits->at[8 * row + i] = rows[row];
#else
        three_rounds(&bits->at[i], 8);
#endif
    }
    for (int i = 0; i < 8; i++)
        three_rounds(&bits->at[8 * i], 1);
}

/* With so few rows, four rounds leave four numbers in each word, which are then dealt out. */
void unslice_number(const plane *number, int bits, planes *numbers)
{
    plane rows[MOST_NUMBER_BITS];
    UNROLL
    for (int i = 0; i < MOST_NUMBER_BITS; i++)
        rows[i] = i < bits ? number[i] : (plane){0};
    UNROLL
    for (int round = 0; round < 4; round++)
        swap_blocks(rows, MOST_NUMBER_BITS, 1 << round, 1 << round);
    for (int first = 0; first < 64; first += MOST_NUMBER_BITS) {
        UNROLL
        for (int i = 0; i < MOST_NUMBER_BITS; i++)
            numbers->at[first + i] = rows[i] >> first & ((1 << MOST_NUMBER_BITS) - 1);
    }
}
