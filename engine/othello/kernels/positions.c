/* Moves, flips and steps over arrays of positions: as rows while they fill a vector, and then as
 * bitboards. Slicing would cost more here than it saves, since each position is used once. */
#include "bitboards.h"
#include "lone.h"
#include "rows.h"

INLINE void moves_vector(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal,
                         size_t width)
{
    vec_store(legal, legal_moves(vec_load(mover, width), vec_load(opponent, width)), width);
}

/* Long batches stand apart, so that short ones do not pay for their stack frames. */
NOINLINE void many_moves(const uint64_t *movers, const uint64_t *opponents, uint64_t *legal,
                         size_t count)
{
    size_t at = 0;
    for (; at + VEC_BYTES <= count; at += VEC_BYTES) {
        vec mover[8], opponent[8], found[8];
        to_rows(movers + at, mover);
        to_rows(opponents + at, opponent);
        row_moves(mover, opponent, found);
        from_rows(found, legal + at);
    }
    if (at < count)
        KERNEL(moves)(movers + at, opponents + at, legal + at, count - at);
}

void KERNEL(moves)(const uint64_t *mover, const uint64_t *opponent, uint64_t *legal, size_t count)
{
    if (count == 1)
        *legal = one_legal_moves(*mover, *opponent);
    else if (count >= VEC_BYTES)
        many_moves(mover, opponent, legal, count);
    else
        FOR_EACH_VECTOR(count, moves_vector(mover + at, opponent + at, legal + at, width));
}

INLINE void flips_vector(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                         uint64_t *flips, size_t width)
{
    vec move = vec_load_bytes(squares, width);
    vec_store(flips, flips_of(vec_load(mover, width), vec_load(opponent, width), move), width);
}

NOINLINE void many_flips(const uint64_t *movers, const uint64_t *opponents, const uint8_t *squares,
                         uint64_t *flips, size_t count)
{
    size_t at = 0;
    for (; at + VEC_BYTES <= count; at += VEC_BYTES) {
        vec mover[8], opponent[8], found[8];
        to_rows(movers + at, mover);
        to_rows(opponents + at, opponent);
        row_flips(mover, opponent, bytes_to_lanes(squares + at), found);
        from_rows(found, flips + at);
    }
    if (at < count)
        KERNEL(flips)(movers + at, opponents + at, squares + at, flips + at, count - at);
}

void KERNEL(flips)(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                   uint64_t *flips, size_t count)
{
    if (count == 1)
        *flips = one_flips_of(*mover, *opponent, *squares);
    else if (LOOKS_UP_QUICKLY && count >= VEC_BYTES)
        many_flips(mover, opponent, squares, flips, count);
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

/* The first half of a step, which leaves `legal` to be found. */
INLINE stepped try_move(vec mover, vec opponent, vec move, vec flips)
{
    vec moved = ~VEC_MASK(flips == 0);
    return (stepped){
        .mover = vec_select(moved, opponent ^ flips, mover),
        .opponent = vec_select(moved, mover | flips | disc_of(move), opponent),
        .outcome = ~moved & FLIPDROP_STEP_ILLEGAL,
    };
}

/* The second half. */
INLINE void finish_step(stepped next, const uint8_t *squares, uint64_t *next_mover,
                        uint64_t *next_opponent, uint64_t *legal, uint8_t *outcomes, size_t width)
{
    if (__builtin_expect(vec_any(VEC_MASK(next.legal == 0)), false))
        next = settle_stuck(next, VEC_MASK(next.outcome == 0),
                            VEC_MASK(vec_load_bytes(squares, width) == FLIPDROP_PASS));
    vec_store(next_mover, next.mover, width);
    vec_store(next_opponent, next.opponent, width);
    vec_store(legal, next.legal, width);
    vec_store_bytes(outcomes, next.outcome, width);
}

/* Only flips and moves are found as rows. The rest is too little to be worth turning. */
NOINLINE void many_steps(const uint64_t *mover, const uint64_t *opponent, const uint8_t *squares,
                         uint64_t *next_mover, uint64_t *next_opponent, uint64_t *legal,
                         uint8_t *outcomes, size_t count)
{
    size_t done = 0;
    for (; done + VEC_BYTES <= count; done += VEC_BYTES) {
        _Alignas(vec) uint64_t flips[VEC_BYTES], movers[VEC_BYTES], opponents[VEC_BYTES],
            found[VEC_BYTES];
        stepped next[8];
        KERNEL(flips)(mover + done, opponent + done, squares + done, flips, VEC_BYTES);
        for (size_t i = 0, at = done; i < 8; i++, at += VEC_WORDS) {
            next[i] = try_move(vec_load(mover + at, VEC_WORDS), vec_load(opponent + at, VEC_WORDS),
                               vec_widen(squares + at), vec_load(flips + i * VEC_WORDS, VEC_WORDS));
            vec_store(movers + i * VEC_WORDS, next[i].mover, VEC_WORDS);
            vec_store(opponents + i * VEC_WORDS, next[i].opponent, VEC_WORDS);
        }
        many_moves(movers, opponents, found, VEC_BYTES);
        for (size_t i = 0, at = done; i < 8; i++, at += VEC_WORDS) {
            next[i].legal = vec_load(found + i * VEC_WORDS, VEC_WORDS);
            finish_step(next[i], squares + at, next_mover + at, next_opponent + at, legal + at,
                        outcomes + at, VEC_WORDS);
        }
    }
    if (done < count)
        KERNEL(step)
    (mover + done, opponent + done, squares + done, next_mover + done, next_opponent + done,
     legal + done, outcomes + done, count - done);
}

NOINLINE void few_steps(const uint64_t *movers, const uint64_t *opponents, const uint8_t *squares,
                        uint64_t *next_mover, uint64_t *next_opponent, uint64_t *legal,
                        uint8_t *outcomes, size_t count)
{
    FOR_EACH_VECTOR(count, {
        vec mover = vec_load(movers + at, width);
        vec opponent = vec_load(opponents + at, width);
        vec move = vec_load_bytes(squares + at, width);
        stepped next = try_move(mover, opponent, move, flips_of(mover, opponent, move));
        next.legal = legal_moves(next.mover, next.opponent);
        finish_step(next, squares + at, next_mover + at, next_opponent + at, legal + at,
                    outcomes + at, width);
    });
}

/* The same rule, with branches in place of masks. Changes the position and gives its moves. */
INLINE flipdrop_step step_alone(lone *mover, lone *opponent, unsigned move, uint64_t *legal)
{
    lone to_move = *mover, waiting = *opponent, flips = {0};
    if (is_empty_square(word_of(to_move | waiting), move))
        flips = lone_flips(to_move, waiting, move);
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
        step_kernel *steps = count < VEC_BYTES ? few_steps : many_steps;
        steps(mover, opponent, squares, next_mover, next_opponent, legal, outcomes, count);
        return;
    }
    lone to_move = lone_of(*mover), waiting = lone_of(*opponent);
    *outcomes = (uint8_t)step_alone(&to_move, &waiting, *squares, legal);
    *next_mover = word_of(to_move);
    *next_opponent = word_of(waiting);
}
