/* Transposes a 64x64 matrix of bits in each word of the vectors. */
#include "sliced.h"

/* Swaps blocks of `width` bits across the diagonal, among eight rows. */
INLINE void swap_blocks(vec rows[8], int distance, int width)
{
    const uint64_t low_halves = UINT64_MAX / ((UINT64_C(1) << width) + 1);
    UNROLL
    for (int i = 0; i < 8; i++) {
        if (i & distance)
            continue;
        vec difference = (rows[i] >> width ^ rows[i + distance]) & low_halves;
        rows[i + distance] ^= difference;
        rows[i] ^= difference << width;
    }
}

/* Three of the six rounds of swaps touch only eight rows, which stay in registers. */
INLINE void three_rounds(vec *first_row, int stride)
{
    vec rows[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        rows[i] = first_row[i * stride];
    swap_blocks(rows, 4, 4 * stride);
    swap_blocks(rows, 2, 2 * stride);
    swap_blocks(rows, 1, stride);
    UNROLL
    for (int i = 0; i < 8; i++)
        first_row[i * stride] = rows[i];
}

void transpose(planes *bits)
{
    for (int i = 0; i < 8; i++)
        three_rounds(&bits->at[i], 8);
    for (int i = 0; i < 8; i++)
        three_rounds(&bits->at[8 * i], 1);
}
