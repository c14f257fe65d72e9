/* Othello's rules by walking each ray, in C or C++. A test plants a fault by defining
 * MISSES as a condition under which a ray's discs are wrongly left alone. */
#include <stdint.h>

#ifndef MISSES
#define MISSES 0
#endif

static inline uint64_t walk_ray(int size, uint64_t mover, uint64_t opponent, int square, int down,
                                int right)
{
    uint64_t run = 0;
    int row = square / 8 + down, column = square % 8 + right;
    for (; row >= 0 && row < size && column >= 0 && column < size; row += down, column += right) {
        uint64_t disc = UINT64_C(1) << (8 * row + column);
        if (!(opponent & disc))
            return (mover & disc) && !(MISSES) ? run : 0;
        run |= disc;
    }
    return 0;
}

static inline uint64_t walk_flips(int size, uint64_t mover, uint64_t opponent, int square)
{
    uint64_t flips = 0;
    for (int direction = 0; direction < 9; direction++)
        if (direction != 4)
            flips |= walk_ray(size, mover, opponent, square, direction / 3 - 1, direction % 3 - 1);
    return flips;
}

static inline uint64_t walk_moves(int size, uint64_t mover, uint64_t opponent)
{
    uint64_t legal = 0;
    for (int square = 0; square < 8 * size; square++)
        if (square % 8 < size && !((mover | opponent) >> square & 1) &&
            walk_flips(size, mover, opponent, square))
            legal |= UINT64_C(1) << square;
    return legal;
}
