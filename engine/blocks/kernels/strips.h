/* Reads boards of one shape, a board for each word of a vector. All the rows after the first
 * are read as one strip of bits, so that no comparison is wasted beyond a row's end. */
#ifndef BLOCKS_STRIPS_H
#define BLOCKS_STRIPS_H

#include "kernel.h"

/* For 64 cells of each board: which are 0, and which equal that neighbour. */
typedef struct strip_words {
    uint64_t is_empty[VEC_WORDS], is_as_left[VEC_WORDS], is_as_above[VEC_WORDS];
} strip_words;

typedef struct strips {
    const flipdrop_board *boards;
    size_t count;
    size_t length, cells_read;     /* of each strip */
    uint64_t first_row[VEC_WORDS]; /* its filled cells */
    strip_words words[FLIPDROP_MAX_SIDE];
} strips;

#define read_more FOR_BACKEND(read_more)

/* Reads at least 64 more cells of each strip, or the rest. The first call reads the first rows. */
void read_more(strips *s);

INLINE void open_strips(strips *s, const flipdrop_board *boards, size_t count)
{
    s->boards = boards;
    s->count = count;
    s->length = (size_t)(boards->rows - 1) * (size_t)boards->columns;
    s->cells_read = 0;
    read_more(s);
}

INLINE vec bits_from(const uint64_t *word, const uint64_t *next_word, unsigned bit)
{
    return vec_load(word, VEC_WORDS) >> bit |
           vec_shift_left(vec_load(next_word, VEC_WORDS), vec_splat(64 - bit));
}

/* One of the fields of strip_words, from `cell` on. Bits past `cells_read` mean nothing. */
#define STRIP_BITS(s, field, cell) \
    bits_from((s)->words[(cell) / 64].field, (s)->words[(cell) / 64 + 1].field, (cell) % 64)

#endif
