/* What `make measure-gate` times: kernels of about 1 ns to 1 microsecond. */
#include <flipdrop/pair.h>

/* The extra work in each chain, in thousandths. */
#ifndef SHORT_EXTRA
#define SHORT_EXTRA 0
#endif
#ifndef LONG_EXTRA
#define LONG_EXTRA 0
#endif

/* Adds bytes to the end of the function that it is inlined into. Since layouts place functions by
 * their ends, its loops then have other luck than in the other revision. */
#ifdef TRAILING_BYTES
#define PAD_THE_END() __asm__(".subsection 1\n.skip " TRAILING_BYTES "\n.previous")
#else
#define PAD_THE_END() __asm__("")
#endif

static int count_naive(uint64_t board)
{
    int count = 0;
    for (int square = 0; square < 64; square++)
        count += (int)(board >> square & 1);
    return count;
}

static int builtin(uint64_t board)
{
    PAD_THE_END();
    return __builtin_popcountll(board);
}

/* A tight loop, whose time depends on where it falls in a cache line. */
static int sparse(uint64_t board)
{
    PAD_THE_END();
    int count = 0;
    for (; board; board &= board - 1) {
        count++;
        __asm__("" : "+r"(count)); /* or the compiler would see that it is a popcount */
    }
    return count;
}

/* Branches that cannot be predicted. */
static int by_quarters(uint64_t board)
{
    int count = 0;
    for (int shift = 0; shift < 64; shift += 16)
        for (uint64_t part = board >> shift & 0xffff; part; part >>= 1)
            count += (int)(part & 1);
    return count;
}

/* Each multiplication waits for the last, even across calls, so 2% more of them take 2% longer on
 * any processor. */
static inline __attribute__((always_inline)) int after_chain(int steps, uint64_t board)
{
    static uint64_t product = 1;
    uint64_t next = product;
    for (int step = 0; step < steps; step++) {
        next *= 0x9e3779b97f4a7c15;
        __asm__ volatile("" : "+r"(next));
    }
    product = next;
    return __builtin_popcountll(board);
}

static int short_chain(uint64_t board)
{
    return after_chain(200 + SHORT_EXTRA / 5, board);
}

static int long_chain(uint64_t board)
{
    return after_chain(1000 + LONG_EXTRA, board);
}

FLIPDROP_PAIR(count, count_naive, builtin, FLIPDROP_BOARD);
FLIPDROP_PAIR(count, count_naive, sparse, FLIPDROP_BOARD);
FLIPDROP_PAIR(count, count_naive, by_quarters, FLIPDROP_BOARD);
FLIPDROP_PAIR(count, count_naive, short_chain, FLIPDROP_BOARD);
FLIPDROP_PAIR(count, count_naive, long_chain, FLIPDROP_BOARD);
