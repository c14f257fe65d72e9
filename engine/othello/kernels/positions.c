/* Moves, flips and steps over arrays of positions. Slicing would cost more here
 * than it saves, since each position is used once. */
#include "bitboards.h"

INLINE void moves_vector(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal,
                         size_t width)
{
    vec_store(legal, legal_moves(vec_load(mover, width), vec_load(opponent, width)), width);
}

void KERNEL(moves)(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal, size_t count)
{
    FOR_EACH_VECTOR(count, moves_vector(mover + at, opponent + at, legal + at, width));
}

INLINE void flips_vector(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                         uint64_t *flips, size_t width)
{
    vec move = vec_load_bytes(squares, width);
    vec_store(flips, flips_of(vec_load(mover, width), vec_load(opponent, width), move), width);
}

void KERNEL(flips)(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                   uint64_t *flips, size_t count)
{
    FOR_EACH_VECTOR(count,
                    flips_vector(mover + at, opponent + at, squares + at, flips + at, width));
}

typedef struct stepped {
    vec mover, opponent, legal, outcome;
} stepped;

/* Settles the positions in which the side to move cannot: it passes, by force
 * after a move or when told to, or else the game is over. */
INLINE stepped settle_stuck(stepped now, vec moved, vec told_to_pass)
{
    vec stuck = VEC_MASK(now.legal == 0);
    vec other_legal = legal_moves(now.opponent, now.mover);
    vec finished = stuck & VEC_MASK(other_legal == 0);
    vec passes = stuck & ~finished & (moved | told_to_pass);

    vec outcome = vec_select(passes, moved & FLIPDROP_STEP_PASSED, now.outcome);
    return (stepped){
        .mover = vec_select(passes, now.opponent, now.mover),
        .opponent = vec_select(passes, now.mover, now.opponent),
        .legal = now.legal | (passes & other_legal),
        .outcome = outcome | (finished & moved & FLIPDROP_STEP_FINISHED),
    };
}

INLINE stepped step(vec mover, vec opponent, vec move)
{
    vec flips = flips_of(mover, opponent, move);
    vec moved = ~VEC_MASK(flips == 0);
    stepped next = {
        .mover = vec_select(moved, opponent ^ flips, mover),
        .opponent = vec_select(moved, mover | flips | disc_of(move), opponent),
        .outcome = ~moved & FLIPDROP_STEP_ILLEGAL,
    };
    next.legal = legal_moves(next.mover, next.opponent);
    if (vec_any(VEC_MASK(next.legal == 0)))
        return settle_stuck(next, moved, VEC_MASK(move == FLIPDROP_PASS));
    return next;
}

void KERNEL(step)(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                  uint64_t *next_mover, uint64_t *next_opponent, uint64_t *legal, uint8_t *outcomes,
                  size_t count)
{
    FOR_EACH_VECTOR(count, {
        stepped next = step(vec_load(mover + at, width), vec_load(opponent + at, width),
                            vec_load_bytes(squares + at, width));
        vec_store(next_mover + at, next.mover, width);
        vec_store(next_opponent + at, next.opponent, width);
        vec_store(legal + at, next.legal, width);
        vec_store_bytes(outcomes + at, next.outcome, width);
    });
}
