/* What the harness needs to know of Othello to build, describe and shrink cases.
 * It is worked out square by square or asked of the reference, never of the engine. */
#ifndef FUZZ_OTHELLO_SQUARES_H
#define FUZZ_OTHELLO_SQUARES_H

#include "ops/implementation.h"

enum { DIRECTIONS = 8, NO_SQUARE = -1, MAX_LINES = 46 };

typedef struct sides {
    uint64_t mover, opponent;
} sides;

/* The reference, which lives as long as the process. */
const implementation *oracle(void);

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

uint64_t oracle_moves(int size, sides position);
uint64_t oracle_flips(int size, sides position, int square);
/* The position after a legal move or a pass, with the other side as its mover. */
sides after_move(int size, sides position, int move);

/* Makes the results of a batch of played games fit its games. */
void oracle_replay(int size, const flipdrop_game *games, flipdrop_result *results, size_t count);

#endif
