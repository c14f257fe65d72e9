/* Othello's rules for one position, to be inlined into a search. This header needs no library.
 * It is plain C99 and C++11, and uses AVX2 or AVX-512 where the compiler's flags allow them.
 *
 * Bit 8 * row + column is a square, on both sizes. The two sides must not overlap or leave the
 * board. Only the four functions at the end are public: the other names may change.
 */
#ifndef FLIPDROP_INLINE_H
#define FLIPDROP_INLINE_H

#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#ifdef __GNUC__
#define FLIPDROP_INLINE static inline __attribute__((always_inline, unused))
#else
#define FLIPDROP_INLINE static inline
#endif

#ifdef __cplusplus
#define FLIPDROP_CAST(type, value) static_cast<type>(value)
#else
#define FLIPDROP_CAST(type, value) ((type)(value))
#endif

/* All but the first and last column. A run of these cannot wrap round an edge. */
#define FLIPDROP_INNER UINT64_C(0x7e7e7e7e7e7e7e7e)

/* The axes are the steps of 1, 7, 8 and 9 from one bit to another. A ray is the line that leaves
 * a1 or h8 by such steps, moved to the square, and cut off where it would wrap round. */
#define FLIPDROP_RIGHT_OF(s) (UINT64_C(0x0101010101010101) * (0xfeu << (s) % 8 & 0xffu))
#define FLIPDROP_LEFT_OF(s) (UINT64_C(0x0101010101010101) * ((1u << (s) % 8) - 1))
#define FLIPDROP_RAYS(s)                                                       \
    {                                                                          \
        UINT64_C(0x00000000000000fe) << (s)&FLIPDROP_RIGHT_OF(s),              \
            UINT64_C(0x0002040810204080) << (s)&FLIPDROP_LEFT_OF(s),           \
            UINT64_C(0x0101010101010100) << (s),                               \
            UINT64_C(0x8040201008040200) << (s)&FLIPDROP_RIGHT_OF(s),          \
            UINT64_C(0x7f00000000000000) >> (63 - (s)) & FLIPDROP_LEFT_OF(s),  \
            UINT64_C(0x0102040810204000) >> (63 - (s)) & FLIPDROP_RIGHT_OF(s), \
            UINT64_C(0x0080808080808080) >> (63 - (s)),                        \
            UINT64_C(0x0040201008040201) >> (63 - (s)) & FLIPDROP_LEFT_OF(s),  \
    }
#define FLIPDROP_RAYS_4(s) \
    FLIPDROP_RAYS(s), FLIPDROP_RAYS((s) + 1), FLIPDROP_RAYS((s) + 2), FLIPDROP_RAYS((s) + 3)
#define FLIPDROP_RAYS_16(s)                                                 \
    FLIPDROP_RAYS_4(s), FLIPDROP_RAYS_4((s) + 4), FLIPDROP_RAYS_4((s) + 8), \
        FLIPDROP_RAYS_4((s) + 12)

/* The rays from a square along each axis: four towards higher bits, then four towards lower. */
FLIPDROP_INLINE const uint64_t *flipdrop_rays(int square)
{
#ifdef __GNUC__
    __attribute__((aligned(64)))
#endif
    static const uint64_t rays[64][8] = {FLIPDROP_RAYS_16(0), FLIPDROP_RAYS_16(16),
                                         FLIPDROP_RAYS_16(32), FLIPDROP_RAYS_16(48)};
    return rays[square];
}

#ifdef __AVX2__
/* A vector holds four copies of a bitboard, which follow the four axes at once. */

FLIPDROP_INLINE __m256i flipdrop_copies(uint64_t squares)
{
    return _mm256_set1_epi64x(FLIPDROP_CAST(long long, squares));
}

FLIPDROP_INLINE uint64_t flipdrop_union(__m256i by_axis)
{
    __m128i two =
        _mm_or_si128(_mm256_castsi256_si128(by_axis), _mm256_extracti128_si256(by_axis, 1));
    return FLIPDROP_CAST(uint64_t,
                         _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))));
}

/* A positive number of steps is towards higher bits. */
FLIPDROP_INLINE __m256i flipdrop_along(__m256i squares, long long steps)
{
    const long long n = steps > 0 ? steps : -steps;
    const __m256i bits = _mm256_set_epi64x(9 * n, 8 * n, 7 * n, n);
    return steps > 0 ? _mm256_sllv_epi64(squares, bits) : _mm256_srlv_epi64(squares, bits);
}

FLIPDROP_INLINE __m256i flipdrop_extend(__m256i runs, __m256i through, long long steps)
{
    return _mm256_or_si256(runs, _mm256_and_si256(through, flipdrop_along(runs, steps)));
}

/* The squares just past the runs of `through` that start next to `from`. A run has at most
 * size - 2 discs: two are found singly, and the rest in pairs. */
FLIPDROP_INLINE __m256i flipdrop_past_runs(int size, __m256i from, __m256i through, __m256i pairs,
                                           long long way)
{
    __m256i runs = _mm256_and_si256(through, flipdrop_along(from, way));
    runs = flipdrop_extend(flipdrop_extend(runs, through, way), pairs, 2 * way);
    return flipdrop_along(size == 8 ? flipdrop_extend(runs, pairs, 2 * way) : runs, way);
}

/* The moves along each axis, and some squares that are not empty. */
FLIPDROP_INLINE __m256i flipdrop_reach_by_axis(int size, __m256i mover, __m256i opponent)
{
    const long long inner = FLIPDROP_CAST(long long, FLIPDROP_INNER);
    __m256i through = _mm256_and_si256(opponent, _mm256_set_epi64x(inner, -1, inner, inner));
    __m256i pairs = _mm256_and_si256(through, flipdrop_along(through, 1));
    return _mm256_or_si256(flipdrop_past_runs(size, mover, through, pairs, 1),
                           flipdrop_past_runs(size, mover, through, flipdrop_along(pairs, -1), -1));
}

/* On each ray, the nearest square that is not the opponent's must be the mover's. */
FLIPDROP_INLINE __m256i flipdrop_flips_by_axis(__m256i mover, __m256i opponent, int square)
{
    const __m256i *rays =
        FLIPDROP_CAST(const __m256i *, FLIPDROP_CAST(const void *, flipdrop_rays(square)));
    const __m256i up = _mm256_loadu_si256(rays), down = _mm256_loadu_si256(rays + 1);

    /* Upwards, subtracting 1 borrows as far as that square. */
    __m256i stops = _mm256_andnot_si256(opponent, up);
    __m256i borrowed = _mm256_add_epi64(stops, _mm256_set1_epi64x(-1));
    __m256i upwards = _mm256_and_si256(_mm256_xor_si256(stops, borrowed), up);

#if defined(__AVX512CD__) && defined(__AVX512VL__)
    /* Downwards, a signed shift sets every bit from the top down to it. */
    __m256i distances = _mm256_lzcnt_epi64(_mm256_andnot_si256(opponent, down));
    __m256i downwards =
        _mm256_and_si256(_mm256_srav_epi64(flipdrop_copies(UINT64_C(1) << 63), distances), down);
    __m256i flips =
        _mm256_maskz_and_epi64(_mm256_test_epi64_mask(upwards, mover), upwards, opponent);
    const __mmask8 is_closed = _mm256_test_epi64_mask(downwards, mover);
    return _mm256_mask_ternarylogic_epi64(flips, is_closed, downwards, opponent,
                                          0xf8 /* a | b & c */);
#else
    __m256i flips = _mm256_andnot_si256(mover, upwards);
    flips = _mm256_andnot_si256(_mm256_cmpeq_epi64(flips, upwards), flips);

    /* Downwards, it is the mover's if the mover's discs make a larger number than the empty
     * squares. All from there on is then cleared. */
    __m256i beyond = _mm256_and_si256(mover, down);
    const __m256i empty = _mm256_andnot_si256(_mm256_or_si256(mover, opponent), down);
    const __m256i closed = _mm256_and_si256(_mm256_cmpgt_epi64(beyond, empty), down);
    beyond = _mm256_or_si256(beyond, flipdrop_along(beyond, -1));
    beyond = _mm256_or_si256(beyond, flipdrop_along(beyond, -2));
    beyond = _mm256_or_si256(beyond, flipdrop_along(beyond, -4));
    return _mm256_or_si256(flips, _mm256_andnot_si256(beyond, closed));
#endif
}

FLIPDROP_INLINE uint64_t flipdrop_reach(int size, uint64_t mover, uint64_t opponent)
{
    return flipdrop_union(
        flipdrop_reach_by_axis(size, flipdrop_copies(mover), flipdrop_copies(opponent)));
}

FLIPDROP_INLINE uint64_t flipdrop_flips(uint64_t mover, uint64_t opponent, int square)
{
    return flipdrop_union(
        flipdrop_flips_by_axis(flipdrop_copies(mover), flipdrop_copies(opponent), square));
}
#else
/* The squares just past the runs of `through` that start next to `from`, both ways along an axis.
 * A run has at most size - 2 discs: two are found singly, and the rest in pairs. */
FLIPDROP_INLINE uint64_t flipdrop_past_runs(int size, uint64_t from, uint64_t through, int step)
{
    uint64_t pairs = through & through >> step;
    uint64_t up = through & from << step, down = through & from >> step;
    /* Along a row, adding a run's first disc to the run carries into the square past its end. */
    uint64_t carried = through + up;
    up |= through & up << step;
    down |= through & down >> step;
    up |= pairs << step & up << 2 * step;
    down |= pairs & down >> 2 * step;
    if (size == 8) {
        up |= pairs << step & up << 2 * step;
        down |= pairs & down >> 2 * step;
    }
    return (step == 1 ? carried : up << step) | down >> step;
}

/* The moves, and some squares that are not empty. */
FLIPDROP_INLINE uint64_t flipdrop_reach(int size, uint64_t mover, uint64_t opponent)
{
    uint64_t inner = opponent & FLIPDROP_INNER;
    return flipdrop_past_runs(size, mover, inner, 1) | flipdrop_past_runs(size, mover, inner, 7) |
           flipdrop_past_runs(size, mover, opponent, 8) | flipdrop_past_runs(size, mover, inner, 9);
}

/* `squares` is not 0. */
FLIPDROP_INLINE uint64_t flipdrop_highest(uint64_t squares)
{
#ifdef __GNUC__
    return UINT64_C(1) << (63 ^ __builtin_clzll(squares));
#else
    for (int width = 1; width < 64; width *= 2)
        squares |= squares >> width;
    return squares ^ squares >> 1;
#endif
}

/* On each ray, the nearest square that is not the opponent's must be the mover's. */
FLIPDROP_INLINE uint64_t flipdrop_flips_on_axis(uint64_t mover, uint64_t opponent,
                                                const uint64_t *rays)
{
    uint64_t up = rays[0], down = rays[4];
    uint64_t above = ((opponent | ~up) + 1) & up & mover;
    uint64_t below = flipdrop_highest((down & ~opponent) | 1) & down & mover;
    return (up & (above - (above != 0))) | (down & (0 - 2 * below));
}

FLIPDROP_INLINE uint64_t flipdrop_flips(uint64_t mover, uint64_t opponent, int square)
{
    const uint64_t *rays = flipdrop_rays(square);
    return flipdrop_flips_on_axis(mover, opponent, rays) |
           flipdrop_flips_on_axis(mover, opponent, rays + 1) |
           flipdrop_flips_on_axis(mover, opponent, rays + 2) |
           flipdrop_flips_on_axis(mover, opponent, rays + 3);
}
#endif

/* The squares on which the mover may play. */
FLIPDROP_INLINE uint64_t flipdrop_othello8_moves(uint64_t mover, uint64_t opponent)
{
    return flipdrop_reach(8, mover, opponent) & ~(mover | opponent);
}

FLIPDROP_INLINE uint64_t flipdrop_othello6_moves(uint64_t mover, uint64_t opponent)
{
    return flipdrop_reach(6, mover, opponent) & ~(mover | opponent) & UINT64_C(0x00003f3f3f3f3f3f);
}

/* The discs that a move flips, without the new one: 0 if it is illegal. `square` must be an empty
 * square of the board. */
FLIPDROP_INLINE uint64_t flipdrop_othello8_flips(uint64_t mover, uint64_t opponent, int square)
{
    return flipdrop_flips(mover, opponent, square);
}

FLIPDROP_INLINE uint64_t flipdrop_othello6_flips(uint64_t mover, uint64_t opponent, int square)
{
    return flipdrop_flips(mover, opponent, square);
}

#endif
