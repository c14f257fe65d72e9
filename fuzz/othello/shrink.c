/* Fewer discs, and fewer moves. */
#include "fuzz/core/shrink.h"
#include "fuzz/core/batches.h"

#include <string.h>

static bool try_without_discs(shrinker *self, size_t index, uint64_t discs)
{
    batch changed = batch_slice(&self->best, index, 1);
    *(changed.games ? &changed.games->black : changed.mover) &= ~discs;
    *(changed.games ? &changed.games->white : changed.opponent) &= ~discs;
    return try_case(self, index, changed);
}

/* Moves a disc of the mover's onto a neighbour of the opponent's, which shortens a run. */
static bool shorten_run(shrinker *self, size_t index, int square)
{
    int size = self->best.operation->size;
    sides now = position_at(&self->best, index), centre = opening_position(size);
    /* A centre disc would be put back for a candidate, and this might never end. */
    if (!(now.mover & ~(centre.mover | centre.opponent) & square_bit(square)))
        return false;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int next = next_square(size, square, direction);
        if (next == NO_SQUARE || !(now.opponent & square_bit(next)))
            continue;
        batch changed = batch_slice(&self->best, index, 1);
        changed.mover[0] ^= square_bit(square) | square_bit(next);
        changed.opponent[0] ^= square_bit(next);
        if (try_case(self, index, changed))
            return true;
    }
    return false;
}

/* A run often cannot lose its discs one at a time, so lines are tried too: each as the
 * only one to stay, and each as the one to go. */
bool shrink_position(shrinker *self, size_t index)
{
    uint64_t lines[MAX_LINES];
    int count = list_lines(self->best.operation->size, lines);
    bool kept = false;
    for (int i = 0; i < count; i++)
        kept |= try_without_discs(self, index, ~lines[i]);
    for (int i = 0; i < count; i++)
        kept |= try_without_discs(self, index, lines[i]);
    for (int square = 0; square < 64; square++)
        kept |= try_without_discs(self, index, square_bit(square));
    for (int square = 0; square < 64 && !kept && self->best.mover; square++)
        kept = shorten_run(self, index, square);
    return kept;
}

static bool try_game(shrinker *self, size_t index, flipdrop_game game)
{
    batch changed = batch_slice(&self->best, index, 1);
    changed.games[0] = game;
    return try_case(self, index, changed);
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
    flipdrop_result reached;
    oracle_replay(size, &head, &reached, 1);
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
    int size = self->best.operation->size;
    bool kept = try_game(self, index, without_names(self->best.games[index]));
    for (int length = 0; length <= self->best.games[index].length && length <= FLIPDROP_MAX_MOVES;
         length++)
        kept |= try_game(self, index, cut_short(self->best.games[index], length));
    for (int played = self->best.games[index].length; played > 0; played--)
        if (played <= FLIPDROP_MAX_MOVES &&
            try_game(self, index, joined_late(size, self->best.games[index], played))) {
            kept = true;
            break;
        }
    return shrink_position(self, index) || kept;
}
