/* Bitboards and rows under the symmetries of the board, and bitboards from planes. */
#include "othello/geometry.h"
#include "python/glue/glue.h"

#include <string.h>

/* Swaps the bits of `mask` with those `distance` above them. */
static inline uint64_t swap_bits(uint64_t bits, uint64_t mask, int distance)
{
    uint64_t differences = (bits ^ bits >> distance) & mask;
    return bits ^ differences ^ differences << distance;
}

/* Masks choose the steps, since a random `k` would defeat the prediction of branches. */
static inline uint64_t transform(int size, uint64_t bits, unsigned k)
{
    uint64_t columns = -(uint64_t)(k & 1), diagonal = -(uint64_t)(k >> 2 & 1);
    bits = swap_bits(bits, 0x0f0f0f0f0f0f0f0f & columns, 4);
    bits = swap_bits(bits, 0x3333333333333333 & columns, 2);
    bits = swap_bits(bits, 0x5555555555555555 & columns, 1) >> ((8 - size) & columns);
    bits ^= (bits ^ __builtin_bswap64(bits) >> 8 * (8 - size)) & -(uint64_t)(k >> 1 & 1);
    bits = swap_bits(bits, 0x00000000f0f0f0f0 & diagonal, 28);
    bits = swap_bits(bits, 0x0000cccc0000cccc & diagonal, 14);
    return swap_bits(bits, 0x00aa00aa00aa00aa & diagonal, 7);
}

void glue_transform(int size, const uint64_t *bitboards, const uint8_t *ks, size_t step,
                    uint64_t *results, size_t count)
{
    for (size_t i = 0; i < count; i++)
        results[i] = transform(size, bitboards[i], ks[i * step]);
}

void glue_canonical(int size, const int8_t *rows, size_t width, size_t count, int8_t *results)
{
    /* These four keep the start as it is, and each is its own inverse. */
    static const unsigned ks[] = {0, 3, 4, 7};
    const int f5 = 9 * (size / 2) + 1;
    int8_t images[4][256];
    uint8_t by_opening[256] = {0};
    memset(images, NO_MOVE, sizeof images);
    for (int i = 0; i < 4; i++) {
        for (uint64_t rest = board_squares(size); rest; rest &= rest - 1)
            images[i][__builtin_ctzll(rest)] =
                (int8_t)__builtin_ctzll(transform(size, rest & -rest, ks[i]));
        by_opening[images[i][f5]] = (uint8_t)i;
    }
    for (size_t start = 0; start < count * width; start += width) {
        const int8_t *image = images[by_opening[(uint8_t)rows[start]]];
        for (size_t i = start; i < start + width; i++)
            results[i] = image[(uint8_t)rows[i]];
    }
}

static inline uint64_t pack(int size, const uint8_t *plane)
{
    uint64_t bits = 0;
    for (int row = 0; row < size; row++) {
        /* Two loads that may overlap are much quicker than one of six bytes. */
        uint32_t low, high;
        memcpy(&low, plane + row * size, sizeof low);
        memcpy(&high, plane + (row + 1) * size - sizeof high, sizeof high);
        uint64_t bytes = low | (uint64_t)high << 8 * (size - 4);
        /* The product gathers the low bit of each byte in the top byte. */
        bits |= bytes * 0x0102040810204080 >> 56 << 8 * row;
    }
    return bits;
}

void glue_bitboards(int size, const uint8_t *planes, uint64_t *bitboards, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bitboards[i] = size == 8 ? pack(8, planes + 64 * i) : pack(6, planes + 36 * i);
}
