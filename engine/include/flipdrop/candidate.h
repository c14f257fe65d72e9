/* The functions that `flipdrop check|bench|fuzz --candidate FILE` looks for in your
 * code. Define any of them. They are no part of libflipdrop.
 *
 * Including this header is optional. It has the compiler check your signatures, and
 * gives C++ definitions the C linkage that they need.
 *
 * Bit 8 * row + column is a square, a1 being bit 0, on both sizes. The four centre
 * squares are always filled. All calls come from one thread.
 */
#ifndef FLIPDROP_CANDIDATE_H
#define FLIPDROP_CANDIDATE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Called once, before any of the others. */
void candidate_init(void);

/* The squares on which `mover` may play. */
uint64_t candidate_othello8_moves(uint64_t mover, uint64_t opponent);
uint64_t candidate_othello6_moves(uint64_t mover, uint64_t opponent);

/* The discs that a move flips, without the new one; 0 if it is illegal. `square` is
 * always an empty square of the board. */
uint64_t candidate_othello8_flips(uint64_t mover, uint64_t opponent, int square);
uint64_t candidate_othello6_flips(uint64_t mover, uint64_t opponent, int square);

/* The same over arrays of `count` cases, which is any number from 1 up. The arrays do
 * not overlap, have no padding, and are aligned only as their elements are. */
void candidate_othello8_moves_batch(const uint64_t *mover, const uint64_t *opponent,
                                    uint64_t *legal, size_t count);
void candidate_othello6_moves_batch(const uint64_t *mover, const uint64_t *opponent,
                                    uint64_t *legal, size_t count);
void candidate_othello8_flips_batch(const uint64_t *mover, const uint64_t *opponent,
                                    const uint8_t *squares, uint64_t *flips, size_t count);
void candidate_othello6_flips_batch(const uint64_t *mover, const uint64_t *opponent,
                                    const uint8_t *squares, uint64_t *flips, size_t count);

/* How many blocks can be removed. `cells` is a valid square board, row by row, with a
 * side from 4 to 50 and ids from 1 to 200. It must not be written to. */
int candidate_blocks_solve(const uint8_t *cells, int rows, int columns);

#ifdef __cplusplus
}
#endif
#endif
