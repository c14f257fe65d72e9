/* Fewer discs, fewer moves, and plainer settings. */
#include "fuzz/core/shrink.h"
#include "fuzz/othello/hooks.h"

#include <string.h>

static bool try_game(shrinker *self, size_t index, flipdrop_game game)
{
    batch changed = batch_slice(&self->best, index, 1);
    GAMES(&changed)[0] = game;
    refresh_result(&changed, 0);
    return try_case(self, index, changed);
}

static bool try_position(shrinker *self, size_t index, sides position)
{
    batch changed = batch_slice(&self->best, index, 1);
    set_position(&changed, 0, position);
    return try_case(self, index, changed);
}

static bool try_without_discs(shrinker *self, size_t index, uint64_t discs)
{
    if (!has_games(&self->best)) {
        sides now = position_at(&self->best, index);
        return try_position(self, index, (sides){now.mover & ~discs, now.opponent & ~discs});
    }
    flipdrop_game game = GAMES(&self->best)[index];
    game.black &= ~discs;
    game.white &= ~discs;
    return try_game(self, index, game);
}

/* Moves a disc of the mover's onto a neighbour of the opponent's, which shortens a run. */
static bool shorten_run(shrinker *self, size_t index, int square)
{
    int size = size_of(&self->best);
    sides now = position_at(&self->best, index), centre = opening_position(size);
    /* A centre disc would be put back for a candidate, and this might never end. */
    if (!(now.mover & ~(centre.mover | centre.opponent) & square_bit(square)))
        return false;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int next = next_square(size, square, direction);
        if (next == NO_SQUARE || !(now.opponent & square_bit(next)))
            continue;
        uint64_t taken = square_bit(next);
        if (try_position(self, index,
                         (sides){now.mover ^ square_bit(square) ^ taken, now.opponent ^ taken}))
            return true;
    }
    return false;
}

/* A run often cannot lose its discs one at a time, so lines are tried too: each as the
 * only one to stay, and each as the one to go. */
bool shrink_position(shrinker *self, size_t index)
{
    uint64_t lines[MAX_LINES];
    int count = list_lines(size_of(&self->best), lines);
    bool kept = false;
    for (int i = 0; i < count; i++)
        kept |= try_without_discs(self, index, ~lines[i]);
    for (int i = 0; i < count; i++)
        kept |= try_without_discs(self, index, lines[i]);
    for (int square = 0; square < 64; square++)
        kept |= try_without_discs(self, index, square_bit(square));
    for (int square = 0; square < 64 && !kept && !has_games(&self->best); square++)
        kept = shorten_run(self, index, square);
    return kept;
}

static flipdrop_game cut_short(flipdrop_game game, int length)
{
    game.length = (uint8_t)length;
    memset(game.moves + length, 0, FLIPDROP_MAX_MOVES - (size_t)length);
    memset(game.reserved, 0, sizeof game.reserved);
    return game;
}

/* The same game, set up as it stood after `played` moves. */
static flipdrop_game joined_late(int size, flipdrop_game game, int played)
{
    flipdrop_game head = cut_short(game, played);
    flipdrop_result reached = result_of(size, &head);
    if (reached.fault != FLIPDROP_FAULT_NONE)
        return game;
    game.black = reached.black;
    game.white = reached.white;
    game.side = reached.side;
    memmove(game.moves, game.moves + played, FLIPDROP_MAX_MOVES - (size_t)played);
    game.length -= played;
    return game;
}

static flipdrop_game without_names(flipdrop_game game)
{
    for (int i = 0; i < FLIPDROP_MAX_MOVES && game.names_sides; i++)
        game.moves[i] &= FLIPDROP_BY_WHITE - 1;
    game.names_sides = 0;
    return game;
}

bool shrink_game(shrinker *self, size_t index)
{
    int size = size_of(&self->best);
    bool kept = try_game(self, index, without_names(GAMES(&self->best)[index]));
    for (int length = 0; length <= GAMES(&self->best)[index].length && length <= FLIPDROP_MAX_MOVES;
         length++)
        kept |= try_game(self, index, cut_short(GAMES(&self->best)[index], length));
    for (int played = GAMES(&self->best)[index].length; played > 0; played--)
        if (played <= FLIPDROP_MAX_MOVES &&
            try_game(self, index, joined_late(size, GAMES(&self->best)[index], played))) {
            kept = true;
            break;
        }
    return shrink_position(self, index) || kept;
}

static bool try_option(shrinker *self, int option, uint64_t value)
{
    if (self->best.options[option] == value)
        return false;
    batch changed = batch_slice(&self->best, 0, self->best.count);
    changed.options[option] = value;
    return try_batch(self, changed);
}

/* Replaces the roots by one child of the first few, a ply shallower. */
static bool descend(shrinker *self)
{
    enum { TRIED_ROOTS = 8 };
    int size = size_of(&self->best);
    for (size_t i = 0; i < self->best.count && i < TRIED_ROOTS && self->best.options[DEPTH] > 0;
         i++) {
        sides root = position_at(&self->best, i);
        uint64_t rest = legal_moves(size, root);
        do {
            batch below = batch_like(&self->best, 1);
            set_position(&below, 0,
                         after_move(size, root, rest ? __builtin_ctzll(rest) : FLIPDROP_PASS));
            below.options[DEPTH]--;
            if (try_batch(self, below))
                return true;
            rest &= rest - 1;
        } while (rest);
    }
    return false;
}

bool shrink_tree(shrinker *self)
{
    uint64_t depth = self->best.options[DEPTH];
    bool kept = try_option(self, TABLE_BYTES, 0);
    kept |= try_option(self, DEPTH, depth - (depth > 0));
    kept |= try_option(self, CONVENTION, FLIPDROP_PERFT_BIK);
    while (descend(self))
        kept = true;
    return kept;
}

static bool try_first(shrinker *self, uint64_t first)
{
    if (self->best.first == first)
        return false;
    batch changed = batch_slice(&self->best, 0, self->best.count);
    changed.first = first;
    return try_batch(self, changed);
}

/* The remainder keeps each game in its lane. */
bool shrink_first(shrinker *self)
{
    return try_first(self, 0) || try_first(self, self->best.first % 1024);
}

bool shrink_start(shrinker *self, size_t index)
{
    batch changed = batch_slice(&self->best, index, 1);
    SIDES(&changed)[0] = FLIPDROP_BLACK;
    bool kept = try_case(self, index, changed);
    return shrink_position(self, index) || kept;
}

/* The same games with a case for each, so that they can be dropped, and named, one by one. */
static bool try_one_each(shrinker *self)
{
    if (self->best.options[EACH] < 2)
        return false;
    batch spread = batch_like(&self->best, cases_counted(&self->best));
    for (size_t i = 0; i < spread.count; i++)
        copy_case(&spread, i, &self->best, case_of_value(&self->best, i));
    spread.options[EACH] = 1;
    return try_batch(self, spread);
}

bool shrink_rollouts(shrinker *self)
{
    uint64_t each = self->best.options[EACH];
    return try_one_each(self) || try_option(self, EACH, each / 2) ||
           try_option(self, EACH, each - (each > 0)) || shrink_first(self);
}
