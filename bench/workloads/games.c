#include "ops/games/games.h"

#include "bench/workloads/declared.h"
#include "ops/games/starts.h"

/* The one case says only what is to be done, and from which positions. */
static void name_work(const workload *self, UNUSED int scale, uint64_t seed, batch *cases)
{
    const start_list *all = starts_of(first_line(cases->operation));
    cases->seed = seed;
    cases->options[GAME_WORK] = self->parameter;
    for (size_t i = 0; i < all->count; i++)
        cases->options[STARTS_DIGEST] =
            digest_word(cases->options[STARTS_DIGEST], text_key(all->starts[i].text));
}

static flipdrop_error run_game(void *game, UNUSED const batch *in, answer *out)
{
    *(uint64_t *)out->values[0] = timed_game_run(game);
    return FLIPDROP_OK;
}

static bound_call set_up_game(const implementation *rules, const batch *cases)
{
    return (bound_call){run_game, timed_game_new(side_of(rules, cases->operation), cases)};
}

static void free_game(void *game)
{
    timed_game_free(game);
}

static workload game_workload(const operation *op, const char *suffix, const char *unit, int work)
{
    static const route prepared = {.set_up = set_up_game, .tear_down = free_game};
    const char *name = formatted("%s:%s", op->name, suffix);
    return (workload){
        name, 1, unit, name_work, {1, 0}, {1, 0}, .route = &prepared, .parameter = work};
}

workload perft_workload(const operation *op)
{
    return game_workload(op, "perft", "leaves", COUNT_LEAVES);
}

workload playout_workload(const operation *op)
{
    return game_workload(op, "playout", "plies", PLAY_OUT);
}
