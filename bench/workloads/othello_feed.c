#include "bench/workloads/othello_feed.h"

#include "bench/workloads/feed.h"
#include "ops/digest.h"
#include "ops/othello/othello.h"
#include "ops/random.h"
#include "ops/registry.h"
#include "program/program.h"

enum { GAMES_AT_ONCE = 64, STOCK = 3072 };

void take_plies(batch *cases, uint64_t seed, int first_ply, int last_ply)
{
    int size = size_of(cases);
    implementation maker = open_backend("auto", 1);
    flipdrop_game games[GAMES_AT_ONCE];
    flipdrop_result results[GAMES_AT_ONCE];
    flipdrop_ply plies[FLIPDROP_MAX_MOVES];

    size_t taken = 0;
    for (uint64_t game = 0; taken < cases->count; game++) {
        size_t at = game % GAMES_AT_ONCE;
        if (at == 0)
            fail_on_error(othello_playout(&maker, size, seed, game, games, results, GAMES_AT_ONCE));
        fail_on_error(othello_plies(&maker, size, 0, games + at, results + at, plies, 1));
        int end = results[at].plies <= last_ply ? results[at].plies : last_ply + 1;
        for (int ply = first_ply; ply < end && taken < cases->count; ply++) {
            if (plies[ply].move == FLIPDROP_PASS)
                continue;
            MOVERS(cases)[taken] = plies[ply].mover;
            OPPONENTS(cases)[taken] = plies[ply].opponent;
            if (has_squares(cases))
                SQUARES(cases)[taken] = plies[ply].move;
            taken++;
        }
    }
    implementation_close(&maker);
}

typedef struct position_feed {
    feed feed;
    const operation *operation;
    bound_call call;
    size_t call_length;
    randomness random;
    /* Plies that are yet to be drawn, in any order. */
    size_t in_stock;
    uint64_t movers[STOCK], opponents[STOCK];
    uint8_t squares[STOCK];
} position_feed;

/* `count` of the feed's cases, from `start` on. Its inputs are three columns, one after another. */
static batch cases_at(const position_feed *self, size_t start, size_t count)
{
    size_t room = self->feed.inputs.count;
    uint64_t *words = (uint64_t *)self->feed.inputs.bytes;
    uint8_t *squares = (uint8_t *)(words + 2 * room);
    return (batch){self->operation, count,
                   .columns = {words + start, words + room + start, squares + start}};
}

static void rewind_games(feed *base, uint64_t seed)
{
    position_feed *self = (position_feed *)base;
    self->random = random_start(seed, "positions", 0);
    self->in_stock = 0;
}

/* At random from the stock, so that one position says nothing of the next. */
static uint64_t draw_position(feed *base, size_t slot)
{
    position_feed *self = (position_feed *)base;
    if (self->in_stock == 0) {
        batch stock = {self->operation, STOCK,
                       .columns = {self->movers, self->opponents, self->squares}};
        take_plies(&stock, draw_word(&self->random), 0, FLIPDROP_MAX_MOVES);
        self->in_stock = STOCK;
    }
    size_t taken = draw_below(&self->random, (uint32_t)self->in_stock), last = --self->in_stock;
    batch one = cases_at(self, slot, 1);
    *MOVERS(&one) = self->movers[taken];
    *OPPONENTS(&one) = self->opponents[taken];
    *SQUARES(&one) = self->squares[taken];
    self->movers[taken] = self->movers[last];
    self->opponents[taken] = self->opponents[last];
    self->squares[taken] = self->squares[last];
    uint64_t digest = digest_word(digest_word(0, *MOVERS(&one)), *OPPONENTS(&one));
    return has_squares(&one) ? digest_word(digest, *SQUARES(&one)) : digest;
}

static flipdrop_error run_calls(feed *base, size_t count)
{
    const position_feed *self = (position_feed *)base;
    flipdrop_error error = FLIPDROP_OK;
    for (size_t start = 0; start < count && !error; start += self->call_length) {
        batch in = cases_at(self, start, self->call_length);
        answer out = {self->operation, in.count, {value_at(&base->outputs, start)}};
        error = run_call(self->call, &in, &out);
    }
    return error;
}

static void digest_squares(feed *base, UNUSED size_t first, size_t count, digests *answers)
{
    answers->unnamed = digest_bytes(count, base->outputs.bytes, count * sizeof(uint64_t));
}

feed *open_position_feed(const recipe *wanted, const implementation *rules)
{
    const flipdrop_type position = {.size = 2 * sizeof(uint64_t) + 1},
                        squares = {.size = sizeof(uint64_t)};
    position_feed *self = allocate(1, sizeof *self);
    self->feed = (feed){position,      squares,   wanted->amount.count,    rewind_games,
                        draw_position, run_calls, .digest = digest_squares};
    self->operation = workload_operation(wanted->workload);
    self->call = call_of(rules, self->operation);
    self->call_length = wanted->call_length;
    return &self->feed;
}
