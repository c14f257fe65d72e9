#include "fuzz/othello/squares.h"

uint64_t whole_board(int size)
{
    return size == 8 ? UINT64_MAX : 0x3f3f3f3f3f3f;
}

sides opening_position(int size)
{
    int corner = 9 * (size / 2 - 1);
    return (sides){square_bit(corner + 1) | square_bit(corner + 8),
                   square_bit(corner) | square_bit(corner + 9)};
}

uint64_t centre_squares(int size)
{
    sides opening = opening_position(size);
    return opening.mover | opening.opponent;
}

bool is_on_board(int size, int square)
{
    return square >= 0 && square / 8 < size && square % 8 < size;
}

int next_square(int size, int square, int direction)
{
    static const int down[DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};
    static const int right[DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
    int row = square / 8 + down[direction], column = square % 8 + right[direction];
    bool inside = row >= 0 && row < size && column >= 0 && column < size;
    return inside ? 8 * row + column : NO_SQUARE;
}

int list_lines(int size, uint64_t lines[MAX_LINES])
{
    int count = 0;
    for (int start = 0; start < 64; start++)
        for (int way = 0; way < DIRECTIONS / 2 && is_on_board(size, start); way++) {
            if (next_square(size, start, way + DIRECTIONS / 2) != NO_SQUARE)
                continue;
            lines[count] = 0;
            for (int square = start; square != NO_SQUARE; square = next_square(size, square, way))
                lines[count] |= square_bit(square);
            count++;
        }
    return count;
}

int nth_square(uint64_t squares, unsigned n)
{
    for (n %= (unsigned)disc_count(squares); n > 0; n--)
        squares &= squares - 1;
    return __builtin_ctzll(squares);
}

uint64_t reflected(int size, uint64_t squares, int symmetry)
{
    uint64_t image = 0;
    for (; squares; squares &= squares - 1) {
        int square = __builtin_ctzll(squares);
        int row = symmetry & 1 ? size - 1 - square / 8 : square / 8;
        int column = symmetry & 2 ? size - 1 - square % 8 : square % 8;
        image |= square_bit(symmetry & 4 ? 8 * column + row : 8 * row + column);
    }
    return image;
}
