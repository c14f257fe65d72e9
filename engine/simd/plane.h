/* The vector type of bit-sliced kernels: PLANE_WORDS words, whose bits are all independent.
 * It takes C's operators, and these functions of three arguments, each of which is one
 * instruction where there is ternary logic. */
#ifndef SIMD_PLANE_H
#define SIMD_PLANE_H

#include "vec.h"

#ifdef PLANE_IS_WIDER
INLINE bool any_lane(plane lanes)
{
    uint64_t any = 0;
    for (int i = 0; i < PLANE_WORDS; i++)
        any |= lanes[i];
    return any != 0;
}
#else
typedef vec plane;
enum { PLANE_WORDS = VEC_WORDS };

INLINE bool any_lane(plane lanes)
{
    return vec_any(lanes);
}
#endif

#define ALL_LANES (~(plane){0})

#ifdef TERNARY
#define BY_TABLE_OR(truth_table, a, b, c, formula) TERNARY(truth_table, a, b, c)
#else
#define BY_TABLE_OR(truth_table, a, b, c, formula) (formula)
#endif

INLINE plane or_and(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0xf8, a, b, c, a | (b & c));
}

/* The instruction overwrites its first operand, and `b` is the one that callers can spare. */
INLINE plane and_or(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0xc8, b, a, c, a & (b | c));
}

INLINE plane mux(plane mask, plane if_set, plane if_clear)
{
    return BY_TABLE_OR(0xb8, if_clear, mask, if_set, if_clear ^ (mask & (if_set ^ if_clear)));
}

INLINE plane parity(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0x96, a, b, c, a ^ b ^ c);
}

INLINE plane majority(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0xe8, a, b, c, (a & b) | ((a ^ b) & c));
}

/* What a - b - c must borrow. */
INLINE plane borrow_from(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0x8e, a, b, c, (~a & b) | (~(a ^ b) & c));
}

#endif
