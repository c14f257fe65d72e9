#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

typedef struct board {
    uint64_t mine, theirs;
} board;

uint64_t board_moves(board position);
uint64_t board_flips(board position, int square);

#endif
