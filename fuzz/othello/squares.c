#include "fuzz/othello/squares.h"

#include "program/program.h"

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

uint64_t oracle_moves(int size, sides position)
{
    uint64_t legal;
    fail_on_error(othello_moves(&reference, size, &position.mover, &position.opponent, &legal, 1));
    return legal;
}

static uint64_t oracle_flips(int size, sides position, int square)
{
    uint64_t flips;
    uint8_t move = (uint8_t)square;
    fail_on_error(
        othello_flips(&reference, size, &position.mover, &position.opponent, &move, &flips, 1));
    return flips;
}

sides after_move(int size, sides position, int move)
{
    uint64_t won =
        move == FLIPDROP_PASS ? 0 : oracle_flips(size, position, move) | square_bit(move);
    return (sides){position.opponent & ~won, position.mover | won};
}

flipdrop_result result_of(int size, const flipdrop_game *game)
{
    flipdrop_result result;
    fail_on_error(othello_replay(&reference, size, game, &result, 1));
    return result;
}

void refresh_result(batch *cases, size_t index)
{
    if (cases->operation->input == &played_games_kind)
        RESULTS(cases)[index] = result_of(size_of(cases), &GAMES(cases)[index]);
}
