#include "ops/othello/derived/derived.h"

/* Plays the moves that are legal, and sets each outcome to MOVED or ILLEGAL. */
static void play(const game_rules *rules, uint64_t *mover, uint64_t *opponent,
                 const uint8_t *squares, uint8_t *outcomes, size_t count)
{
    move_list list;
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        outcomes[i] = FLIPDROP_STEP_ILLEGAL;
        if (is_among(empty_squares(rules->size, mover[i], opponent[i]), squares[i])) {
            list_move(&list, listed++, i, mover[i], opponent[i], squares[i]);
        } else if (squares[i] == FLIPDROP_PASS && !ask_moves_once(rules, mover[i], opponent[i]) &&
                   ask_moves_once(rules, opponent[i], mover[i])) {
            hand_over(&mover[i], &opponent[i], 0, 0);
            outcomes[i] = FLIPDROP_STEP_MOVED;
        }
    }
    find_listed_flips(rules, &list, listed);
    for (size_t i = 0; i < listed; i++) {
        int lane = list.lanes[i];
        if (!list.flips[i])
            continue;
        hand_over(&mover[lane], &opponent[lane], disc_on(list.squares[i]), list.flips[i]);
        outcomes[lane] = FLIPDROP_STEP_MOVED;
    }
}

static void pass_where_forced(const game_rules *rules, uint64_t *mover, uint64_t *opponent,
                              uint64_t *legal, uint8_t *outcomes, size_t count)
{
    ask_moves(rules, mover, opponent, legal, count);
    for (size_t i = 0; i < count; i++) {
        if (legal[i] || outcomes[i] == FLIPDROP_STEP_ILLEGAL)
            continue;
        legal[i] = ask_moves_once(rules, opponent[i], mover[i]);
        outcomes[i] = legal[i] ? FLIPDROP_STEP_PASSED : FLIPDROP_STEP_FINISHED;
        if (legal[i])
            hand_over(&mover[i], &opponent[i], 0, 0);
    }
}

flipdrop_error flipdrop_derive_step(void *context, const batch *in, answer *out)
{
    uint64_t *mover = out->values[0], *opponent = out->values[1], *legal = out->values[2];
    uint8_t *outcomes = out->values[3];
    for (size_t at = 0; at < in->count; at += LANES) {
        size_t lanes = at_most(LANES, in->count - at);
        for (size_t i = at; i < at + lanes; i++) {
            mover[i] = MOVERS(in)[i];
            opponent[i] = OPPONENTS(in)[i];
        }
        play(context, mover + at, opponent + at, SQUARES(in) + at, outcomes + at, lanes);
        pass_where_forced(context, mover + at, opponent + at, legal + at, outcomes + at, lanes);
    }
    return FLIPDROP_OK;
}
