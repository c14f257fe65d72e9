/* What the harness needs to know of Othello to build, describe and shrink cases.
 * None of it comes from the engine. */
#ifndef FUZZ_OTHELLO_SQUARES_H
#define FUZZ_OTHELLO_SQUARES_H

#include "ops/othello/othello.h"

enum { DIRECTIONS = 8, NO_SQUARE = -1, MAX_LINES = 46 };

typedef struct sides {
    uint64_t mover, opponent;
} sides;

static inline uint64_t square_bit(int square)
{
    return (uint64_t)1 << square;
}

static inline int disc_count(uint64_t squares)
{
    return __builtin_popcountll(squares);
}

static inline sides swapped(sides position)
{
    return (sides){position.opponent, position.mover};
}

static inline sides position_at(const batch *cases, size_t index)
{
    return (sides){MOVERS(cases)[index], OPPONENTS(cases)[index]};
}

static inline void set_position(batch *cases, size_t index, sides position)
{
    MOVERS(cases)[index] = position.mover;
    OPPONENTS(cases)[index] = position.opponent;
}

static inline bool has_games(const batch *cases)
{
    return cases->operation->input->columns[0] == &game_type;
}

uint64_t whole_board(int size);
uint64_t centre_squares(int size);
sides opening_position(int size);
bool is_on_board(int size, int square);

/* NO_SQUARE beyond the edge. */
int next_square(int size, int square, int direction);
/* The rows, columns and diagonals, and how many there are. */
int list_lines(int size, uint64_t lines[MAX_LINES]);
/* The square that has `n` others before it, counting round. `squares` is not empty. */
int nth_square(uint64_t squares, unsigned n);
/* One of the board's eight symmetries; 0 changes nothing. */
uint64_t reflected(int size, uint64_t squares, int symmetry);

#endif
