/* The block puzzle as the rules state it. Boards are row by row, at most 64x64. */
#ifndef REFERENCE_BLOCKS_H
#define REFERENCE_BLOCKS_H

/* The lowest id whose cells are not one J, L or T tetromino, or 0 if there is none. */
int ref_first_bad_block(const unsigned char *cells, int rows, int columns);

/* How many blocks of a valid board can be removed. */
int ref_removable_blocks(const unsigned char *cells, int rows, int columns);

#endif
