#include "records.h"

#include "arithmetic.h"
#include "walk.h"

void slice_games(group *g, const flipdrop_game *games, size_t count)
{
    memset(g->turns, 0, sizeof g->turns);
    memset(&g->notes, 0, sizeof g->notes);
    size_t longest = 0;
    for (size_t lane = 0; lane < count; lane++) {
        const flipdrop_game *game = &games[lane];
        if (!has_valid_start(game))
            continue;
        g->turns[0].mover.of_lane[lane] = game->side ? game->white : game->black;
        g->turns[0].opponent.of_lane[lane] = game->side ? game->black : game->white;
        g->notes.of_lane[lane] = (uint64_t)(uint8_t)-game->length << MOVES_LEFT |
                                 (uint64_t)game->side << WHITE_TO_MOVE |
                                 (uint64_t)(game->names_sides != 0) << NAMES_SIDES;
        longest = game->length > longest ? game->length : longest;
    }
    size_t words = (longest + 7) / 8;
    for (size_t lane = 0; lane < count; lane++)
        for (size_t word = 0; word < words; word++)
            memcpy(&g->moves.words[word].of_lane[lane], games[lane].moves + 8 * word, 8);

    for (size_t word = 0; word < words; word++) {
        memset(g->moves.words[word].of_lane + count, 0, (LANES - count) * sizeof(uint64_t));
        transpose(&g->moves.words[word]);
    }
    transpose(&g->turns[0].mover);
    transpose(&g->turns[0].opponent);
    transpose(&g->notes);
    g->longest = (int)longest;
    g->playing = g->lagging[0] = is_nonzero(g->notes.at + MOVES_LEFT, 8);
    g->has_just_passed = (vec){0};
    g->ply = g->most_lag = 0;
}

INLINE void next_moves(const group *g, int ply, vec move[8])
{
    UNROLL
    for (int bit = 0; bit < 8; bit++)
        move[bit] = (vec){0};
    for (int lag = ply < g->longest ? 0 : ply - g->longest + 1; lag <= g->most_lag; lag++) {
        UNROLL
        for (int bit = 0; bit < 8; bit++)
            move[bit] |= g->moves.of_ply[ply - lag][bit] & g->lagging[lag];
    }
}

INLINE void fall_behind(group *g, vec lanes)
{
    if (vec_any(g->lagging[g->most_lag] & lanes))
        g->lagging[++g->most_lag] = (vec){0};
    for (int lag = g->most_lag; lag > 0; lag--)
        g->lagging[lag] = vec_select(lanes, g->lagging[lag - 1], g->lagging[lag]);
    g->lagging[0] &= ~lanes;
}

/* Places the disc that `move` names, if it is legal, in the lanes of `among`.
 * Returns those lanes, and notes the ones that had no legal move at all. */
INLINE vec place_discs(const planes *legal, planes *placed, const vec move[6], vec among,
                       vec *stuck)
{
    vec in_row[8], in_column[8], any_legal = {0}, any_placed = {0};
    decode(move + 3, among, in_row);
    decode(move, among, in_column);
    for (int row = 0; row < SIZE; row++) {
        UNROLL
        for (int column = 0; column < SIZE; column++) {
            vec is_legal = legal->at[8 * row + column];
            any_legal |= is_legal;
            any_placed |= placed->at[8 * row + column] = is_legal & in_row[row] & in_column[column];
        }
    }
    *stuck = ~any_legal;
    return any_placed;
}

/* A lane either places the disc that its record names, or has no legal move and passes. A pass
 * uses up a move of the record only if it is written there. Two in a row end the game. Any other
 * lane is at a bad move: it stops, and its notes keep the count of the good ones. */
void play_ply(group *g, planes *legal, planes *placed)
{
    int ply = g->ply++;
    sliced_position *now = &g->turns[ply % 2], *next = &g->turns[!(ply % 2)];
    vec *notes = g->notes.at, playing = g->playing, move[8], stuck;
    sliced_moves_and_runs(now, legal, &g->runs);

    next_moves(g, ply, move);
    vec right_side = ~(move[SIDE_BIT] ^ (notes[NAMES_SIDES] & notes[WHITE_TO_MOVE]));
    vec is_pass = move[PASS_BIT] & ~is_nonzero(move, PASS_BIT);
    vec good = place_discs(legal, placed, move, playing & right_side & ~move[PASS_BIT], &stuck);

    vec passing = playing & stuck & ~g->has_just_passed;
    vec pass_left_out = passing & ~is_pass;
    good |= passing & is_pass & right_side;
    g->has_just_passed = passing;
    fall_behind(g, pass_left_out);

    increment(notes + MOVES_LEFT, 8, good);
    UNROLL
    for (int bit = 0; bit < 8; bit++)
        notes[PLIES + bit] =
            vec_select(good, vec_splat(-(uint64_t)((ply + 1) >> bit & 1)), notes[PLIES + bit]);
    notes[WHITE_TO_MOVE] = ~notes[WHITE_TO_MOVE];
    g->playing = (good | pass_left_out) & is_nonzero(notes + MOVES_LEFT, 8);

    sliced_play(now, &g->runs, placed, next);
}
