/* Offers the user's functions, and what is derived from them.
 *
 * "candidate" uses the batch form of a function where there is one. If that hides a
 * single form, "candidate-single" offers it, so that nothing goes unchecked. */
#include "ops/blocks/blocks.h"
#include "ops/candidate/module.h"
#include "ops/candidate/module/loops.h"
#include "ops/othello/derived/derived.h"

/* Two forms of Othello's kernels at two sizes, the block solver, and the end of the list. */
static offer offers[4 * MAX_KERNEL_OFFERS + 2];
static user_functions user;

static flipdrop_error solve(UNUSED void *context, const batch *in, answer *out)
{
    user.solve(BOARDS(in), out->values[0], in->count);
    return FLIPDROP_OK;
}

static offer *offer_othello(offer *next, int size, othello_forms forms, volatile uint64_t *calls)
{
    static game_rules preferred[2], hidden[2];
    othello_kernels single = forms.single, batched = forms.batch;
    othello_kernels best = {batched.moves ? batched.moves : single.moves,
                            batched.flips ? batched.flips : single.flips};
    othello_kernels rest = {batched.moves ? single.moves : NULL,
                            batched.flips ? single.flips : NULL};
    preferred[size == 8] = (game_rules){size, best, calls};
    hidden[size == 8] = (game_rules){size, rest, calls};
    next =
        flipdrop_offer_kernels(next, "candidate", &preferred[size == 8], best.moves && best.flips);
    return flipdrop_offer_kernels(next, "candidate-single", &hidden[size == 8], false);
}

__attribute__((visibility("default"))) module_entry flipdrop_module_open;

const offer *flipdrop_module_open(volatile uint64_t *calls)
{
    flipdrop_find_functions(&user);
    if (user.init)
        user.init();
    offer *next = offer_othello(offers, 6, user.othello6, calls);
    next = offer_othello(next, 8, user.othello8, calls);
    if (user.solve)
        *next = (offer){"candidate", "blocks.solve", .call.function = solve};
    return offers;
}
