/* Gives the engine's functions the names that flipdrop looks for. */
#include "board.h"

#include <flipdrop/candidate.h>

uint64_t candidate_othello8_moves(uint64_t mover, uint64_t opponent)
{
    return board_moves((board){mover, opponent});
}

uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square)
{
    return board_flips((board){mover, opponent}, square);
}
