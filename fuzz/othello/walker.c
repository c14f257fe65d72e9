#include "fuzz/othello/walker.h"

#include "ops/othello/derived/derived.h"
#include "program/program.h"

/* The loops below are written for the compiler to unroll and vectorize. */
#define INLINE static inline __attribute__((always_inline))
#define NOT_COLUMN_A UINT64_C(0xfefefefefefefefe)
#define NOT_COLUMN_H UINT64_C(0x7f7f7f7f7f7f7f7f)
/* Each direction's step, and the squares that a step can land on without wrapping round. */
#define OVER_DIRECTIONS(f, ...)                                            \
    (f(1, NOT_COLUMN_A, __VA_ARGS__) | f(9, NOT_COLUMN_A, __VA_ARGS__) |   \
     f(8, UINT64_MAX, __VA_ARGS__) | f(7, NOT_COLUMN_H, __VA_ARGS__) |     \
     f(-1, NOT_COLUMN_H, __VA_ARGS__) | f(-9, NOT_COLUMN_H, __VA_ARGS__) | \
     f(-8, UINT64_MAX, __VA_ARGS__) | f(-7, NOT_COLUMN_A, __VA_ARGS__))

INLINE uint64_t shifted(uint64_t squares, int step)
{
    return step > 0 ? squares << step : squares >> -step;
}

/* The unbroken runs of `through` that start next to `from`: a Kogge-Stone fill. */
INLINE uint64_t runs_from(int step, uint64_t landing, uint64_t from, uint64_t through)
{
    uint64_t reached = from, open = through & landing;
    reached |= open & shifted(reached, step);
    open &= shifted(open, step);
    reached |= open & shifted(reached, 2 * step);
    open &= shifted(open, 2 * step);
    reached |= open & shifted(reached, 4 * step);
    return reached & through;
}

INLINE uint64_t ends_of_runs(int step, uint64_t landing, uint64_t from, uint64_t through)
{
    return shifted(runs_from(step, landing, from, through), step) & landing;
}

INLINE uint64_t enclosed_run(int step, uint64_t landing, uint64_t disc, sides position)
{
    uint64_t run = runs_from(step, landing, disc, position.opponent);
    return run & -(uint64_t)((shifted(run, step) & landing & position.mover) != 0);
}

INLINE uint64_t moves_on(uint64_t board, sides position)
{
    return OVER_DIRECTIONS(ends_of_runs, position.mover, position.opponent) & board &
           ~(position.mover | position.opponent);
}

INLINE uint64_t flips_on(uint64_t board, sides position, uint64_t square)
{
    uint64_t disc =
        (uint64_t)(square < 64) << square % 64 & board & ~(position.mover | position.opponent);
    return OVER_DIRECTIONS(enclosed_run, disc, position);
}

uint64_t legal_moves(int size, sides position)
{
    return moves_on(whole_board(size), position);
}

sides after_move(int size, sides position, int move)
{
    uint64_t won = move == FLIPDROP_PASS
                       ? 0
                       : flips_on(whole_board(size), position, (uint64_t)move) | square_bit(move);
    return (sides){position.opponent & ~won, position.mover | won};
}

#define DEFINE_KERNELS(name, size, ...)                                                            \
    __VA_ARGS__ static void name##_moves(const uint64_t *mover, const uint64_t *opponent,          \
                                         uint64_t *restrict legal, size_t count)                   \
    {                                                                                              \
        for (size_t i = 0; i < count; i++)                                                         \
            legal[i] = moves_on(board_squares(size), (sides){mover[i], opponent[i]});              \
    }                                                                                              \
    __VA_ARGS__ static void name##_flips(const uint64_t *mover, const uint64_t *opponent,          \
                                         const uint8_t *squares, uint64_t *restrict flips,         \
                                         size_t count)                                             \
    {                                                                                              \
        for (size_t start = 0; start < count; start += LANES) {                                    \
            uint64_t wide[LANES]; /* or the loop would take as many cases as a vector has bytes */ \
            size_t lanes = at_most(LANES, count - start);                                          \
            for (size_t i = 0; i < lanes; i++)                                                     \
                wide[i] = squares[start + i];                                                      \
            for (size_t i = start; i < start + lanes; i++)                                         \
                flips[i] = flips_on(board_squares(size), (sides){mover[i], opponent[i]},           \
                                    wide[i - start]);                                              \
        }                                                                                          \
    }                                                                                              \
    static const othello_kernels name = {name##_moves, name##_flips};

DEFINE_KERNELS(plain6, 6, )
DEFINE_KERNELS(plain8, 8, )
#ifdef __x86_64__
DEFINE_KERNELS(wide6, 6, __attribute__((target("avx2"))))
DEFINE_KERNELS(wide8, 8, __attribute__((target("avx2"))))
#endif

othello_kernels walker_kernels(int size)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return size == 6 ? wide6 : wide8;
#endif
    return size == 6 ? plain6 : plain8;
}

const implementation *othello_walker(void)
{
    static offer offers[2 * (MAX_KERNEL_OFFERS + 1) + 1];
    static const implementation walker = {"walker", .offers = offers};
    static game_rules rules[2];
    static uint64_t calls;
    if (offers[0].operation)
        return &walker;
    offer *next = offers;
    for (int size = 6, i = 0; size <= 8; size += 2, i++) {
        rules[i] = (game_rules){size, walker_kernels(size), &calls};
        next = flipdrop_offer_kernels(next, walker.name, &rules[i], true);
        *next++ = (offer){walker.name,
                          size == 6 ? "othello6.plies" : "othello8.plies",
                          {flipdrop_derive_plies, &rules[i]},
                          true};
    }
    return &walker;
}

flipdrop_result result_of(int size, const flipdrop_game *game)
{
    flipdrop_result result;
    fail_on_error(othello_replay(othello_walker(), size, game, &result, 1));
    return result;
}

void refresh_result(batch *cases, size_t index)
{
    if (cases->operation->input == &played_games_kind)
        RESULTS(cases)[index] = result_of(size_of(cases), &GAMES(cases)[index]);
}
