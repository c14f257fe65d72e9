/* Moves, flips and steps over arrays of positions. Slicing would cost more here
 * than it saves, since each position is used once. */
#include "lone.h"

/* With one word to a vector, the loops below are already the form for one position. */
INLINE bool is_alone(size_t count)
{
    return VEC_WORDS > 1 && count == 1;
}

INLINE void moves_vector(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal,
                         size_t width)
{
    vec_store(legal, legal_moves(vec_load(mover, width), vec_load(opponent, width)), width);
}

void KERNEL(moves)(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal, size_t count)
{
    if (is_alone(count))
        *legal = one_legal_moves(*mover, *opponent);
    else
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
    if (is_alone(count))
        *flips = one_flips_of(*mover, *opponent, *squares);
    else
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

/* Apart, so that a lone step does not pay for its stack frame. */
NOINLINE void step_vectors(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                           uint64_t *next_mover, uint64_t *next_opponent, uint64_t *legal,
                           uint8_t *outcomes, size_t count)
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

/* The same rule, with branches in place of masks. Changes the position and gives its moves. */
INLINE flipdrop_step step_alone(lone *mover, lone *opponent, unsigned move, uint64_t *legal)
{
    lone to_move = *mover, waiting = *opponent, flips = lone_flips_of(to_move, waiting, move);
    bool moved = word_of(flips);
    if (moved)
        to_move = *opponent ^ flips, waiting = *mover | flips | lone_of(1) << move;
    *mover = to_move, *opponent = waiting;
    if ((*legal = lone_moves(to_move, waiting)))
        return moved ? FLIPDROP_STEP_MOVED : FLIPDROP_STEP_ILLEGAL;

    uint64_t other_legal = lone_moves(waiting, to_move);
    if (!other_legal || !(moved || move == FLIPDROP_PASS))
        return moved ? FLIPDROP_STEP_FINISHED : FLIPDROP_STEP_ILLEGAL;
    *mover = waiting, *opponent = to_move, *legal = other_legal;
    return moved ? FLIPDROP_STEP_PASSED : FLIPDROP_STEP_MOVED;
}

void KERNEL(step)(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                  uint64_t *next_mover, uint64_t *next_opponent, uint64_t *legal, uint8_t *outcomes,
                  size_t count)
{
    if (count != 1) {
        step_vectors(mover, opponent, squares, next_mover, next_opponent, legal, outcomes, count);
        return;
    }
    lone to_move = lone_of(*mover), waiting = lone_of(*opponent);
    *outcomes = (uint8_t)step_alone(&to_move, &waiting, *squares, legal);
    *next_mover = word_of(to_move);
    *next_opponent = word_of(waiting);
}
