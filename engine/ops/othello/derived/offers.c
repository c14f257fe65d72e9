/* Presents two kernels, and the drivers over them, as operations. */
#include "ops/othello/derived/derived.h"

static flipdrop_error moves(void *context, const batch *in, answer *out)
{
    const game_rules *rules = context;
    if (in->count > 0)
        rules->kernels.moves(MOVERS(in), OPPONENTS(in), out->values[0], in->count);
    return FLIPDROP_OK;
}

static flipdrop_error flips(void *context, const batch *in, answer *out)
{
    const game_rules *rules = context;
    if (in->count > 0)
        rules->kernels.flips(MOVERS(in), OPPONENTS(in), SQUARES(in), out->values[0], in->count);
    return FLIPDROP_OK;
}

#define NAME(call) (rules->size == 6 ? "othello6." call : "othello8." call)

offer *flipdrop_offer_kernels(offer *next, const char *name, game_rules *rules, bool derives)
{
    if (rules->kernels.moves)
        *next++ = (offer){name, NAME("moves"), {moves, rules}, false};
    if (rules->kernels.flips)
        *next++ = (offer){name, NAME("flips"), {flips, rules}, false};
    if (derives) {
        *next++ = (offer){name, NAME("step"), {flipdrop_derive_step, rules}, true};
        *next++ = (offer){name, NAME("replay"), {flipdrop_derive_replay, rules}, true};
        *next++ = (offer){name, NAME("playout"), {flipdrop_derive_playout, rules}, true};
        *next++ =
            (offer){name, NAME("rollout_scores"), {flipdrop_derive_rollout_scores, rules}, true};
        *next++ =
            (offer){name, NAME("rollout_games"), {flipdrop_derive_rollout_games, rules}, true};
        *next++ = (offer){name, NAME("perft"), {flipdrop_derive_perft, rules}, true};
    }
    return next;
}
