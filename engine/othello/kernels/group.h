/* Games played side by side, in either of two forms: a few as bitboards, or dozens as rows. What
 * drives the games is written once, and `form` is always a constant.
 *
 * Each game has a lane of a vector, which is a word or a byte, for a number below 256 or for a
 * mask. For a set of squares, or any other eight bytes, the games have `parts_of(form)` vectors. */
#ifndef OTHELLO_GROUP_H
#define OTHELLO_GROUP_H

#include "bitboards.h"
#include "rows.h"

typedef enum form { IN_WORDS, IN_ROWS } form;

/* Rows cost the same for one game as for VEC_BYTES, and about as much as four vectors of words. */
enum { FEWEST_IN_ROWS = 3 * VEC_WORDS + 1 };

INLINE size_t lanes_of(form f)
{
    return f == IN_ROWS ? VEC_BYTES : VEC_WORDS;
}

INLINE int parts_of(form f)
{
    return f == IN_ROWS ? SIZE : 1;
}

INLINE vec in_each_lane(form f, uint8_t number)
{
    return f == IN_ROWS ? bytes_splat(number) : vec_splat(number);
}

INLINE vec zero_lanes(form f, vec numbers)
{
    return f == IN_ROWS ? bytes_are_zero(numbers) : VEC_MASK(numbers == 0);
}

INLINE vec empty_lanes(form f, const vec squares[8])
{
    vec any = {0};
    UNROLL
    for (int i = 0; i < parts_of(f); i++)
        any |= squares[i];
    return zero_lanes(f, any);
}

INLINE size_t byte_of_lane(form f, size_t lane)
{
    return f == IN_ROWS ? lane : 8 * lane;
}

INLINE uint8_t number_in_lane(form f, const vec *numbers, size_t lane)
{
    return ((const uint8_t *)numbers)[byte_of_lane(f, lane)];
}

/* Where a lane's word is, among those that are loaded or stored. */
INLINE size_t place_of(form f, size_t lane)
{
    return f == IN_ROWS ? word_of_lane(lane) : lane;
}

INLINE void load_parts(form f, const uint64_t *words, vec parts[8])
{
    if (f == IN_ROWS)
        to_rows(words, parts);
    else
        parts[0] = vec_load(words, VEC_WORDS);
}

INLINE void store_parts(form f, const vec parts[8], uint64_t *words)
{
    if (f == IN_ROWS)
        from_rows(parts, words);
    else
        vec_store(words, parts[0], VEC_WORDS);
}

/* Byte `i` of the word that each lane was given. */
INLINE vec byte_of(form f, const vec parts[8], size_t i)
{
    return f == IN_ROWS ? parts[i] : parts[0] >> 8 * i & 0xff;
}

/* The byte must have been 0. */
INLINE void set_byte(form f, vec parts[8], size_t i, vec numbers)
{
    if (f == IN_ROWS)
        parts[i] = numbers;
    else
        parts[0] |= numbers << 8 * i;
}

INLINE void find_moves(form f, const vec mover[8], const vec opponent[8], vec legal[8])
{
    if (f == IN_ROWS)
        row_moves(mover, opponent, legal);
    else
        legal[0] = legal_moves(mover[0], opponent[0]);
}

#endif
