#include "ops/pairs/pairs.h"

#include "bench/workloads/workload.h"
#include "ops/candidate/manifest.h"
#include "ops/games/games.h"
#include "ops/games/starts.h"
#include "ops/pairs/random_draws.h"

/* Shuffled, so that the density of one case says nothing of the next. */
static void draw_cases(UNUSED const workload *self, UNUSED int scale, uint64_t seed, batch *cases)
{
    random_drawer chooser;
    start_random_drawer(&chooser, random_start(seed, "pairs", 0));
    for (size_t i = 0; i < cases->count; i += !DRAWN(cases)[i].is_rejected)
        draw_case(next_random_case(&chooser), cases, i);
    shuffle_cases(cases);
}

static void name_work(const workload *self, UNUSED int scale, uint64_t seed, batch *cases)
{
    const start_list *all = starts_of(first_line(cases->operation));
    cases->seed = seed;
    cases->options[GAME_WORK] = self->parameter;
    for (size_t i = 0; i < all->count; i++)
        cases->options[STARTS_DIGEST] =
            digest_word(cases->options[STARTS_DIGEST], text_key(all->starts[i].text));
}

const workload *pair_workloads(void)
{
    static workload *all;
    static size_t count;
    if (all)
        return all;
    /* The naive side is timed on the same input, as it is one of those being ranked. */
    const operation *op;
    for (size_t i = 0; (op = declared_operation_at(i)); i++) {
        if (first_line(op)->pair) {
            APPEND(all, count,
                   ((workload){op->name,
                               2,
                               "calls",
                               draw_cases,
                               {8192, 0},
                               {8192, 0},
                               .varies = {[AXIS_BATCH] = true}}));
            continue;
        }
        APPEND(all, count,
               ((workload){formatted("%s:perft", op->name),
                           1,
                           "leaves",
                           name_work,
                           {1, 0},
                           {1, 0},
                           .parameter = COUNT_LEAVES}));
        APPEND(all, count,
               ((workload){formatted("%s:playout", op->name),
                           1,
                           "plies",
                           name_work,
                           {1, 0},
                           {1, 0},
                           .parameter = PLAY_OUT}));
    }
    APPEND(all, count, (workload){0});
    return all;
}
