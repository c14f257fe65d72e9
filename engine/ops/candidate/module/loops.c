/* The loops into which the user's functions are inlined. A compiler inlines only between
 * like options, so this file gets the user's flags and language: it is both C and C++. */
#include "ops/candidate/module/loops.h"

#include <flipdrop/candidate.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A weak function that nobody defines is NULL. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): C++ would read them as a call */
#define OPTIONAL(function) extern __typeof__(function) function __attribute__((weak))
#define LOOP static __attribute__((flatten)) void
/* Keeps the compiler from merging calls into vectors, which a search could not do. */
#define ALONE(call)                        \
    do {                                   \
        call;                              \
        __asm__ volatile("" ::: "memory"); \
    } while (0)

#define OTHELLO_LOOPS(size)                                                                       \
    OPTIONAL(candidate_othello##size##_moves);                                                    \
    OPTIONAL(candidate_othello##size##_flips);                                                    \
    OPTIONAL(candidate_othello##size##_moves_batch);                                              \
    OPTIONAL(candidate_othello##size##_flips_batch);                                              \
                                                                                                  \
    LOOP flipdrop_moves_loop##size(const uint64_t *mover, const uint64_t *opponent,               \
                                   uint64_t *__restrict legal, size_t count)                      \
    {                                                                                             \
        for (size_t i = 0; i < count; i++)                                                        \
            ALONE(legal[i] = candidate_othello##size##_moves(mover[i], opponent[i]));             \
    }                                                                                             \
                                                                                                  \
    LOOP flipdrop_flips_loop##size(const uint64_t *mover, const uint64_t *opponent,               \
                                   const uint8_t *squares, uint64_t *__restrict flips,            \
                                   size_t count)                                                  \
    {                                                                                             \
        for (size_t i = 0; i < count; i++)                                                        \
            ALONE(flips[i] = candidate_othello##size##_flips(mover[i], opponent[i], squares[i])); \
    }                                                                                             \
                                                                                                  \
    static void flipdrop_find_othello##size(othello_forms *found)                                 \
    {                                                                                             \
        found->single.moves = candidate_othello##size##_moves ? flipdrop_moves_loop##size : NULL; \
        found->single.flips = candidate_othello##size##_flips ? flipdrop_flips_loop##size : NULL; \
        found->batch.moves = candidate_othello##size##_moves_batch;                               \
        found->batch.flips = candidate_othello##size##_flips_batch;                               \
    }

OTHELLO_LOOPS(6)
OTHELLO_LOOPS(8)
OPTIONAL(candidate_init);
OPTIONAL(candidate_blocks_solve);

/* Not flattened: a call costs little beside a whole board. */
static void flipdrop_solve_loop(const flipdrop_board *boards, int32_t *removed, size_t count)
{
    for (size_t i = 0; i < count; i++)
        removed[i] = candidate_blocks_solve(boards[i].cells, boards[i].rows, boards[i].columns);
}

void flipdrop_find_functions(user_functions *found)
{
    found->init = candidate_init;
    flipdrop_find_othello6(&found->othello6);
    flipdrop_find_othello8(&found->othello8);
    found->solve = candidate_blocks_solve ? flipdrop_solve_loop : NULL;
}

#ifdef __cplusplus
}
#endif
