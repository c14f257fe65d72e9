#include "records.h"

#include "arithmetic.h"
#include "walk.h"

/* Returns the length of its record. */
INLINE size_t set_lane(group *g, size_t lane, const flipdrop_game *game)
{
    static const flipdrop_game NO_GAME;
    if (!game || !has_valid_start(game))
        game = &NO_GAME;
    g->position.mover.of_lane[lane] = game->side ? game->white : game->black;
    g->position.opponent.of_lane[lane] = game->side ? game->black : game->white;
    g->notes.of_lane[lane] = (uint64_t)(uint8_t)-game->length << MOVES_LEFT |
                             (uint64_t)game->side << WHITE_TO_MOVE |
                             (uint64_t)(game->names_sides != 0) << NAMES_SIDES;
    return game->length;
}

/* Eight games at a time, so that stores fill one cache line after another. */
INLINE void copy_moves(group *g, size_t first, const flipdrop_game *games, size_t count,
                       size_t words)
{
    const uint8_t *moves[8];
    UNROLL
    for (size_t i = 0; i < 8; i++)
        moves[i] = games[smaller(first + i, count - 1)].moves;
    for (size_t word = 0; word < words; word++) {
        __builtin_prefetch((const char *)&g->moves.words[word] + 8 * (first + 16));
        UNROLL
        for (size_t i = 0; i < 8; i++)
            memcpy(&g->moves.words[word].of_lane[first + i], moves[i] + 8 * word, 8);
    }
}

void slice_games(group *g, const flipdrop_game *games, size_t count)
{
    size_t longest = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t length = set_lane(g, lane, lane < count ? &games[lane] : NULL);
        longest = length > longest ? length : longest;
    }
    size_t words = (longest + 7) / 8;
    for (size_t first = 0; first < count; first += 8)
        copy_moves(g, first, games, count, words);

    for (size_t word = 0; word < words; word++) {
        memset(g->moves.words[word].of_lane + count, 0, (LANES - count) * sizeof(uint64_t));
        transpose(&g->moves.words[word]);
    }
    transpose(&g->position.mover);
    transpose(&g->position.opponent);
    transpose(&g->notes);
    g->longest = (int)longest;
    g->playing = g->lagging[0] = is_nonzero(g->notes.at + MOVES_LEFT, 8);
    g->has_just_passed = (plane){0};
    g->ply = g->most_lag = 0;
}

INLINE void next_moves(const group *g, int ply, plane move[8])
{
    UNROLL
    for (int bit = 0; bit < 8; bit++)
        move[bit] = (plane){0};
    for (int lag = ply < g->longest ? 0 : ply - g->longest + 1; lag <= g->most_lag; lag++) {
        UNROLL
        for (int bit = 0; bit < 8; bit++)
            move[bit] |= MOVE_OF_PLY(&g->moves, ply - lag)[bit] & g->lagging[lag];
    }
}

INLINE void fall_behind(group *g, plane lanes)
{
    if (any_lane(g->lagging[g->most_lag] & lanes))
        g->lagging[++g->most_lag] = (plane){0};
    for (int lag = g->most_lag; lag > 0; lag--)
        g->lagging[lag] = mux(lanes, g->lagging[lag - 1], g->lagging[lag]);
    g->lagging[0] &= ~lanes;
}

/* `lanes` have swapped sides without placing a disc. Returns those that had no legal move.
 * In most plies there are no such lanes, and no moves need be generated. */
INLINE plane stuck_among(plane lanes, const sliced_position *swapped, const planes *legal)
{
    planes generated;
    if (!any_lane(lanes))
        return lanes;
    if (!legal) {
        sliced_moves(&swapped->opponent, &swapped->mover, &generated);
        legal = &generated;
    }
    for (int row = 0; row < SIZE; row++)
        lanes &= ~is_nonzero(&legal->at[8 * row], SIZE);
    return lanes;
}

/* A lane either places the disc that its record names, or has no legal move and passes. A pass
 * uses up a move of the record only if it is written there. Two in a row end the game. Any other
 * lane is at a bad move: it stops, and its notes keep the count of the good ones. */
void play_ply(group *g, const planes *legal)
{
    int ply = g->ply++;
    plane *notes = g->notes.at, playing = g->playing, move[8];

    next_moves(g, ply, move);
    plane right_side = ~(move[SIDE_BIT] ^ (notes[NAMES_SIDES] & notes[WHITE_TO_MOVE]));
    plane is_pass = move[PASS_BIT] & ~is_nonzero(move, PASS_BIT);
    plane good = playing & right_side & ~move[PASS_BIT];
    sliced_play(&g->position, move, &good, &g->position);

    plane passing = stuck_among(playing & ~good & ~g->has_just_passed, &g->position, legal);
    plane pass_left_out = passing & ~is_pass;
    good |= passing & is_pass & right_side;
    g->has_just_passed = passing;
    fall_behind(g, pass_left_out);

    increment(notes + MOVES_LEFT, 8, good);
    plane plies[8];
    set_number(plies, 8, ply + 1);
    UNROLL
    for (int bit = 0; bit < 8; bit++)
        notes[PLIES + bit] = mux(good, plies[bit], notes[PLIES + bit]);
    notes[WHITE_TO_MOVE] = ~notes[WHITE_TO_MOVE];
    g->playing = (good | pass_left_out) & is_nonzero(notes + MOVES_LEFT, 8);
}
