#include "ops/pairs/pairs.h"
#include "bench/workloads/declared.h"
#include "bench/workloads/feed.h"
#include "ops/candidate/view.h"
#include "ops/digest.h"
#include "ops/pairs/random_draws.h"

/* A drawer keeps one style for many cases, which a branch predictor would learn. */
enum { DRAWERS = 16 };
enum { CALLS_IN_A_PASS = 4096, FEED_BYTES = 256 << 10, MOST_REJECTIONS = 1000000 };

typedef struct pair_feed {
    feed feed;
    const flipdrop_line *line;
    flipdrop_loop *loop;
    randomness random;
    random_drawer drawers[DRAWERS];
} pair_feed;

static void rewind_draws(feed *base, uint64_t seed)
{
    pair_feed *self = (pair_feed *)base;
    self->random = random_start(seed, "pairs", DRAWERS);
    for (int i = 0; i < DRAWERS; i++)
        start_random_drawer(&self->drawers[i], random_start(seed, "pairs", i));
}

static uint64_t draw_input(feed *base, size_t slot)
{
    pair_feed *self = (pair_feed *)base;
    void *input = value_at(&base->inputs, slot);
    for (int tries = 0; tries < MOST_REJECTIONS; tries++) {
        values_reset(&base->inputs, slot, 1, 0);
        drawer *chooser = next_random_case(&self->drawers[draw_below(&self->random, DRAWERS)]);
        drawn_case made = run_drawer(chooser, self->line, input, NULL);
        if (made.is_rejected)
            continue;
        /* A FLIPDROP_PAIR clears bits of its draws, so different ones can give one input. */
        const uint64_t *arguments = is_plain(self->line) ? input : NULL;
        uint64_t digest = 0;
        for (uint32_t i = 0; i < made.count; i++)
            digest = digest_word(digest_word(digest, made.draws[i].bound),
                                 arguments ? arguments[i] : made.draws[i].value);
        return digest;
    }
    REFUSE(self->line, "%d cases in a row were rejected, so it cannot be timed", MOST_REJECTIONS);
}

static flipdrop_error run_loop(feed *base, size_t count)
{
    ((pair_feed *)base)->loop(base->inputs.bytes, base->outputs.bytes, count);
    return FLIPDROP_OK;
}

static void digest_shown(feed *base, size_t first, size_t count, digests *answers)
{
    const flipdrop_line *line = ((pair_feed *)base)->line;
    if (is_plain(line)) { /* its result is all that it shows */
        answers->unnamed =
            digest_bytes(answers->unnamed, base->outputs.bytes, count * sizeof(uint64_t));
        return;
    }
    view seen = {0};
    for (size_t i = 0; i < count; i++) {
        view_take(&seen, line->pair->show, value_at(&base->outputs, i));
        if (*seen.unmet || *seen.misuse)
            answers->unnamed = digest_word(answers->unnamed, first + i);
        for (const shown *each = NULL; (each = next_shown(&seen, each));) {
            /* A name is padded with zeros up to its content. */
            uint64_t name = digest_bytes(0, shown_name(each), each->content_at - sizeof *each);
            uint64_t *digest = digest_named(answers, name);
            *digest = digest_word(*digest + first + i, shown_digest(each));
        }
    }
    view_free(&seen);
}

static feed *open_feed(const recipe *wanted, const implementation *rules)
{
    pair_feed *self = allocate(1, sizeof *self);
    self->line = line_of(rules, workload_operation(wanted->workload));
    const flipdrop_pair *pair = self->line->pair;
    self->loop = rules->offers ? pair->fast : pair->naive;
    size_t room = FEED_BYTES / (pair->input.size + pair->output.size + 1) + 1;
    self->feed = (feed){pair->input, pair->output,          room, rewind_draws, draw_input,
                        run_loop,    .digest = digest_shown};
    return &self->feed;
}

workload pair_workload(const operation *op)
{
    extent amount = {CALLS_IN_A_PASS, 0};
    return (workload){op->name, 2, "calls", NULL, amount, amount, .open_feed = open_feed};
}
