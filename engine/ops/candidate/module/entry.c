/* Presents the user's functions, and what is derived from them, as implementations.
 *
 * "candidate" uses the batch form of a function where there is one. If that hides a
 * single form, "candidate-single" offers it, so that nothing goes unchecked. */
#include "ops/candidate/module.h"
#include "ops/othello/derived/derived.h"

enum { PREFERRED, HIDDEN, FORMS };

static user_functions user;
static implementation implementations[FORMS + 1];

static othello_kernels kernels_in(int form, int size)
{
    const othello_forms *forms = size == 6 ? &user.othello6 : &user.othello8;
    othello_kernels single = forms->single, batch = forms->batch;
    if (form == HIDDEN)
        return (othello_kernels){batch.moves ? single.moves : NULL,
                                 batch.flips ? single.flips : NULL};
    return (othello_kernels){batch.moves ? batch.moves : single.moves,
                             batch.flips ? batch.flips : single.flips};
}

/* Implementations are copied about, but keep the address of their name. */
static game_rules rules_of(const implementation *self, int size)
{
    int form = self->name == implementations[PREFERRED].name ? PREFERRED : HIDDEN;
    return (game_rules){size, kernels_in(form, size)};
}

static flipdrop_error moves(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, uint64_t *legal, size_t count)
{
    if (count > 0)
        rules_of(self, size).kernels.moves(mover, opponent, legal, count);
    return FLIPDROP_OK;
}

static flipdrop_error flips(const implementation *self, int size, const uint64_t *mover,
                            const uint64_t *opponent, const uint8_t *squares, uint64_t *flipped,
                            size_t count)
{
    if (count > 0)
        rules_of(self, size).kernels.flips(mover, opponent, squares, flipped, count);
    return FLIPDROP_OK;
}

static flipdrop_error step(const implementation *self, int size, const uint64_t *mover,
                           const uint64_t *opponent, const uint8_t *squares, uint64_t *next_mover,
                           uint64_t *next_opponent, uint64_t *legal, uint8_t *outcomes,
                           size_t count)
{
    flipdrop_derive_step(rules_of(self, size), mover, opponent, squares, next_mover, next_opponent,
                         legal, outcomes, count);
    return FLIPDROP_OK;
}

static flipdrop_error replay(const implementation *self, int size, const flipdrop_game *games,
                             flipdrop_result *results, size_t count)
{
    flipdrop_derive_replay(rules_of(self, size), games, results, count);
    return FLIPDROP_OK;
}

static flipdrop_error playout(const implementation *self, int size, uint64_t seed, uint64_t first,
                              flipdrop_game *games, flipdrop_result *results, size_t count)
{
    flipdrop_derive_playout(rules_of(self, size), seed, first, games, results, count);
    return FLIPDROP_OK;
}

static flipdrop_error perft(const implementation *self, int size, int depth,
                            flipdrop_convention convention, size_t table_bytes,
                            const uint64_t *mover, const uint64_t *opponent, uint64_t *leaves,
                            size_t count)
{
    (void)table_bytes;
    for (size_t i = 0; i < count; i++)
        if (!is_position(size, mover[i], opponent[i]))
            return FLIPDROP_ERROR_ARGUMENT;
    *leaves =
        flipdrop_derive_perft(rules_of(self, size), depth, convention, mover, opponent, count);
    return FLIPDROP_OK;
}

static flipdrop_error solve(const implementation *self, const flipdrop_board *boards,
                            int32_t *removed, size_t count)
{
    (void)self;
    user.solve(boards, removed, count);
    return FLIPDROP_OK;
}

static othello_calls calls_for(int form, int size)
{
    othello_kernels has = kernels_in(form, size);
    if (form == PREFERRED && has.moves && has.flips)
        return (othello_calls){moves, flips, step, replay, playout, NULL, perft};
    return (othello_calls){.moves = has.moves ? moves : NULL, .flips = has.flips ? flips : NULL};
}

static bool offers_any(othello_calls calls)
{
    return calls.moves || calls.flips;
}

__attribute__((visibility("default"))) module_entry flipdrop_module_open;

const implementation *flipdrop_module_open(void)
{
    flipdrop_find_functions(&user);
    if (user.init)
        user.init();

    for (int form = 0; form < FORMS; form++)
        implementations[form] = (implementation){
            .needs_promises = true, .othello6 = calls_for(form, 6), .othello8 = calls_for(form, 8)};
    implementation *preferred = &implementations[PREFERRED], *hidden = &implementations[HIDDEN];
    preferred->name = "candidate";
    preferred->blocks.solve = user.solve ? solve : NULL;
    if (offers_any(hidden->othello6) || offers_any(hidden->othello8))
        hidden->name = "candidate-single";
    return implementations;
}
