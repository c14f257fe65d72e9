/* The public calls on batches: each checks its arguments, and gives ranges of the
 * batch to the backend's kernel. */
#include "othello/geometry.h"
#include "othello/kernels.h"

/* Each is about 100 microseconds of work. A group of games fills whole vectors. */
enum { POSITION_GRAIN = 32768, GAME_GRAIN = 1024, PLY_GRAIN = 512 };

/* The arguments of any call. Each worker reads the ones that its call has. */
typedef struct call {
    const othello_kernels *kernels;
    const uint64_t *mover, *opponent;
    const uint8_t *squares;
    const flipdrop_game *games;
    const flipdrop_result *results;
    random_games random;
    uint64_t first;
    struct {
        uint64_t *mover, *opponent, *squares;
        uint8_t *outcomes;
        flipdrop_result *results;
        flipdrop_ply *plies;
    } out;
} call;

/* A search makes many tiny calls, which should not pay for sharing out. */
static bool is_short(size_t count)
{
    return count < POSITION_GRAIN;
}

/* Half of the widest vector, in words and in bits. */
enum { HALF_WORDS = 4, HALF_LANES = 256 };

/* Plies of fewer games are listed one by one, on any backend. */
enum { FEWEST_LISTED_IN_LANES = 116 };

/* In a longer batch, the last vector is too small a part to matter. */
static inline const othello_kernels *position_kernels(const flipdrop_engine *engine, int size,
                                                      size_t count)
{
    if (__builtin_expect(count == 1, true)) /* the call that can least afford to choose */
        return kernels_for(engine->backend, size);
    bool ends_in_half = (count - 1) / HALF_WORDS % 2 == 0;
    return kernels_for(backend_for(engine, count < 4 * HALF_WORDS && ends_in_half), size);
}

static const othello_kernels *game_kernels(const flipdrop_engine *engine, int size, size_t count)
{
    return kernels_for(backend_for(engine, count >= FEWEST_TOGETHER && count <= HALF_WORDS), size);
}

flipdrop_error flipdrop_othello_start(int size, flipdrop_game *game)
{
    if (size != 6 && size != 8)
        return FLIPDROP_ERROR_ARGUMENT;
    *game = (flipdrop_game){.black = start_discs(size, FLIPDROP_BLACK),
                            .white = start_discs(size, FLIPDROP_WHITE)};
    return FLIPDROP_OK;
}

static void moves_worker(work *shared)
{
    const call *c = shared->job;
    for (range r; take_range(shared, &r);)
        c->kernels->moves(c->mover + r.start, c->opponent + r.start, c->out.squares + r.start,
                          r.count);
}

flipdrop_error flipdrop_othello_moves(flipdrop_engine *engine, int size, const uint64_t *mover,
                                      const uint64_t *opponent, uint64_t *legal, size_t count)
{
    const othello_kernels *kernels = position_kernels(engine, size, count);
    if (!kernels)
        return FLIPDROP_ERROR_ARGUMENT;
    if (is_short(count)) {
        kernels->moves(mover, opponent, legal, count);
    } else {
        call c = {kernels, mover, opponent, .out.squares = legal};
        run_workers(engine->threads, moves_worker, &c, count, POSITION_GRAIN);
    }
    return FLIPDROP_OK;
}

static void flips_worker(work *shared)
{
    const call *c = shared->job;
    for (range r; take_range(shared, &r);)
        c->kernels->flips(c->mover + r.start, c->opponent + r.start, c->squares + r.start,
                          c->out.squares + r.start, r.count);
}

flipdrop_error flipdrop_othello_flips(flipdrop_engine *engine, int size, const uint64_t *mover,
                                      const uint64_t *opponent, const uint8_t *squares,
                                      uint64_t *flips, size_t count)
{
    const othello_kernels *kernels = position_kernels(engine, size, count);
    if (!kernels)
        return FLIPDROP_ERROR_ARGUMENT;
    if (is_short(count)) {
        kernels->flips(mover, opponent, squares, flips, count);
    } else {
        call c = {kernels, mover, opponent, squares, .out.squares = flips};
        run_workers(engine->threads, flips_worker, &c, count, POSITION_GRAIN);
    }
    return FLIPDROP_OK;
}

static void step_worker(work *shared)
{
    const call *c = shared->job;
    for (range r; take_range(shared, &r);)
        c->kernels->step(c->mover + r.start, c->opponent + r.start, c->squares + r.start,
                         c->out.mover + r.start, c->out.opponent + r.start,
                         c->out.squares + r.start, c->out.outcomes + r.start, r.count);
}

flipdrop_error flipdrop_othello_step(flipdrop_engine *engine, int size, const uint64_t *mover,
                                     const uint64_t *opponent, const uint8_t *squares,
                                     uint64_t *next_mover, uint64_t *next_opponent, uint64_t *legal,
                                     uint8_t *outcomes, size_t count)
{
    const othello_kernels *kernels = position_kernels(engine, size, count);
    if (!kernels)
        return FLIPDROP_ERROR_ARGUMENT;
    if (is_short(count)) {
        kernels->step(mover, opponent, squares, next_mover, next_opponent, legal, outcomes, count);
    } else {
        call c = {kernels, mover, opponent, squares,
                  .out = {next_mover, next_opponent, legal, .outcomes = outcomes}};
        run_workers(engine->threads, step_worker, &c, count, POSITION_GRAIN);
    }
    return FLIPDROP_OK;
}

static void replay_worker(work *shared)
{
    const call *c = shared->job;
    for (range r; take_range(shared, &r);)
        c->kernels->replay(c->games + r.start, c->out.results + r.start, r.count);
}

flipdrop_error flipdrop_othello_replay(flipdrop_engine *engine, int size,
                                       const flipdrop_game *games, flipdrop_result *results,
                                       size_t count)
{
    call c = {game_kernels(engine, size, count), .games = games, .out.results = results};
    if (!c.kernels)
        return FLIPDROP_ERROR_ARGUMENT;
    run_workers(engine->threads, replay_worker, &c, count, GAME_GRAIN);
    return FLIPDROP_OK;
}

/* Ranges count from the multiple of 64 below `first`, so that none splits a word of games. */
static void playout_worker(work *shared)
{
    const call *c = shared->job;
    size_t unwanted = c->random.first % 64;
    for (range r; take_range(shared, &r);) {
        size_t start = r.start > 0 ? r.start - unwanted : 0, end = r.start + r.count - unwanted;
        c->kernels->playout(&c->random, (range){start, end - start});
    }
}

static flipdrop_error play_random_games(flipdrop_engine *engine, int size,
                                        const random_games *games, size_t positions)
{
    size_t count;
    bool is_too_many =
        __builtin_mul_overflow(positions, games->each, &count) || count > PTRDIFF_MAX;
    const othello_kernels *kernels = game_kernels(engine, size, count);
    if (!kernels || is_too_many)
        return FLIPDROP_ERROR_ARGUMENT;
    for (size_t i = 0; i < positions; i++)
        if (!is_position(size, games->mover[i], games->opponent[i]) ||
            (games->sides && games->sides[i] > FLIPDROP_WHITE))
            return FLIPDROP_ERROR_ARGUMENT;

    if (count < GAME_GRAIN) {
        kernels->playout(games, (range){0, count});
    } else {
        call c = {kernels, .random = *games};
        run_workers(engine->threads, playout_worker, &c, games->first % 64 + count, GAME_GRAIN);
    }
    return FLIPDROP_OK;
}

flipdrop_error flipdrop_othello_playout(flipdrop_engine *engine, int size, uint64_t seed,
                                        uint64_t first, flipdrop_game *games,
                                        flipdrop_result *results, size_t count)
{
    flipdrop_game start;
    if (flipdrop_othello_start(size, &start) != FLIPDROP_OK)
        return FLIPDROP_ERROR_ARGUMENT;
    return flipdrop_othello_rollout_games(engine, size, seed, first, &start.black, &start.white,
                                          NULL, count, games, results, 1);
}

flipdrop_error flipdrop_othello_rollout_scores(flipdrop_engine *engine, int size, uint64_t seed,
                                               uint64_t first, const uint64_t *mover,
                                               const uint64_t *opponent, size_t each,
                                               int8_t *scores, size_t count)
{
    random_games games = {seed, first, mover, opponent, .each = each, .scores = scores};
    return play_random_games(engine, size, &games, count);
}

flipdrop_error flipdrop_othello_rollout_games(flipdrop_engine *engine, int size, uint64_t seed,
                                              uint64_t first, const uint64_t *mover,
                                              const uint64_t *opponent, const uint8_t *sides,
                                              size_t each, flipdrop_game *games,
                                              flipdrop_result *results, size_t count)
{
    random_games wanted = {seed, first, mover, opponent, sides, each, games, results, NULL};
    return play_random_games(engine, size, &wanted, count);
}

static void plies_worker(work *shared)
{
    const call *c = shared->job;
    size_t game = 0, row = 0;
    for (range r; take_range(shared, &r);) {
        for (; game < r.start; game++)
            row += c->results[game].plies;
        c->kernels->plies(c->first + game, c->games + game, c->results + game, c->out.plies + row,
                          r.count);
    }
}

flipdrop_error flipdrop_othello_plies(flipdrop_engine *engine, int size, uint64_t first,
                                      const flipdrop_game *games, const flipdrop_result *results,
                                      flipdrop_ply *plies, size_t count)
{
    bool fits_half = count >= FEWEST_LISTED_IN_LANES && count <= HALF_LANES;
    call c = {kernels_for(backend_for(engine, fits_half), size), .games = games, .results = results,
              .first = first, .out.plies = plies};
    if (!c.kernels)
        return FLIPDROP_ERROR_ARGUMENT;
    run_workers(engine->threads, plies_worker, &c, count, PLY_GRAIN);
    return FLIPDROP_OK;
}
