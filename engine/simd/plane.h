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

/* These two are macros so that they take a `vec` too. The instruction overwrites its first
 * operand, and in and_or() `b` is the one that callers can spare. */
#define or_and(a, b, c) BY_TABLE_OR(0xf8, a, b, c, (a) | ((b) & (c)))
#define and_or(a, b, c) BY_TABLE_OR(0xc8, b, a, c, (a) & ((b) | (c)))

/* The union of `count` planes. With ternary logic, only the first is overwritten, and with an
 * even count not even that. */
INLINE plane any_of(const plane *planes, int count)
{
    plane any = count == 0 ? (plane){0} : count % 2 ? planes[0] : planes[0] | planes[1];
    UNROLL
    for (int i = 2 - count % 2; i < count; i += 2)
        any = BY_TABLE_OR(0xfe, any, planes[i], planes[i + 1], any | planes[i] | planes[i + 1]);
    return any;
}

INLINE plane and_neither(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0x10, a, b, c, a & ~(b | c));
}

INLINE plane mux(plane mask, plane if_set, plane if_clear)
{
    return BY_TABLE_OR(0xb8, if_clear, mask, if_set, if_clear ^ (mask & (if_set ^ if_clear)));
}

INLINE plane parity(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0x96, a, b, c, a ^ b ^ c);
}

/* What a + b + c carries. Given their `parity`, the instruction can do without `a`, which that has
 * overwritten. */
INLINE plane carry_from(plane a, plane b, plane c, plane parity)
{
    (void)a, (void)parity;
    return BY_TABLE_OR(0xd4, b, c, parity, (a & b) | ((a ^ b) & c));
}

/* What a - b - c must borrow. */
INLINE plane borrow_from(plane a, plane b, plane c)
{
    return BY_TABLE_OR(0x8e, a, b, c, (~a & b) | (~(a ^ b) & c));
}

#endif
