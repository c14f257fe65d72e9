/* A chess rook's attacks, three ways. Try it with: flipdrop bench --candidate rook.c */
#include <flipdrop/pair.h>

#define FILE_A UINT64_C(0x0101010101010101)

/* Walks each ray up to the first piece, which is attacked too. */
static uint64_t rook_naive(uint64_t occupied, int square)
{
    static const int ranks[4] = {0, 0, 1, -1}, files[4] = {1, -1, 0, 0};
    uint64_t attacks = 0;
    for (int way = 0; way < 4; way++) {
        int rank = square / 8 + ranks[way], file = square % 8 + files[way];
        for (; rank >= 0 && rank < 8 && file >= 0 && file < 8;
             rank += ranks[way], file += files[way]) {
            attacks |= UINT64_C(1) << (8 * rank + file);
            if (occupied >> (8 * rank + file) & 1)
                break;
        }
    }
    return attacks;
}

/* Subtracting the nearest piece below from twice the nearest above sets all the bits between. */
static uint64_t along(uint64_t line, uint64_t occupied, int square)
{
    uint64_t rook = UINT64_C(1) << square, pieces = occupied & line & ~rook;
    uint64_t above = pieces & -rook, below = (pieces & (rook - 1)) | 1;
    return (2 * (above & -above) - (UINT64_C(1) << (63 - __builtin_clzll(below)))) & line & ~rook;
}

static uint64_t rook_subtract(uint64_t occupied, int square)
{
    return along(FILE_A << square % 8, occupied, square) |
           along(UINT64_C(0xff) << square / 8 * 8, occupied, square);
}

/* Spreads the rook through the empty squares, seven times over. */
static uint64_t rook_fill(uint64_t occupied, int square)
{
    uint64_t north = UINT64_C(1) << square, south = north, east = north, west = north, attacks = 0;
    for (int step = 0; step < 7; step++) {
        attacks |= (north <<= 8) | (south >>= 8);
        attacks |= (east = east << 1 & ~FILE_A) | (west = (west & ~FILE_A) >> 1);
        north &= ~occupied, south &= ~occupied, east &= ~occupied, west &= ~occupied;
    }
    return attacks;
}

FLIPDROP_PAIR(rook, rook_naive, rook_subtract, FLIPDROP_BOARD, FLIPDROP_SQUARE);
FLIPDROP_PAIR(rook, rook_naive, rook_fill, FLIPDROP_BOARD, FLIPDROP_SQUARE);
