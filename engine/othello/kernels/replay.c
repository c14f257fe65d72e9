/* Sliced replay. All lanes are at the same ply, so one whose record left out a
 * pass lags a move behind in it. A lane stops at the first thing amiss, and
 * walk_game() then finds out what that was. */
#include "arithmetic.h"
#include "walk.h"

/* Fewer games than this are walked sooner than a group is sliced. */
enum { FEWEST_SLICED = 32 };
enum { PASS_BIT = 6, SIDE_BIT = 7, WORDS_OF_MOVES = FLIPDROP_MAX_MOVES / 8 };

/* Small numbers about each game, as bits of one word. */
enum {
    MOVES_LEFT = 0, /* 8 bits, negated so that counting up ends at 0 */
    PLIES = 8,      /* 8 bits: up to and with the last good move */
    WHITE_TO_MOVE = 16,
    NAMES_SIDES = 17,
};

typedef struct group {
    sliced_position turns[2];
    planes notes;
    union {
        planes words[WORDS_OF_MOVES];
        vec at[FLIPDROP_MAX_MOVES][8];
    } moves;
    int longest;
    /* The lanes still playing, by how many passes their records have left out. */
    vec lagging[FLIPDROP_MAX_MOVES + 2];
    int most_lag;
} group;

static void slice_games(group *g, const flipdrop_game *games, size_t count)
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
}

INLINE void next_moves(const group *g, int ply, vec move[8])
{
    UNROLL
    for (int bit = 0; bit < 8; bit++)
        move[bit] = (vec){0};
    for (int lag = ply < g->longest ? 0 : ply - g->longest + 1; lag <= g->most_lag; lag++) {
        UNROLL
        for (int bit = 0; bit < 8; bit++)
            move[bit] |= g->moves.at[ply - lag][bit] & g->lagging[lag];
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

/* Narrows the legal `squares` to the one that `move` names, in the lanes of `among`.
 * Returns the lanes that have it, and notes those that had no legal move at all. */
INLINE vec place_discs(planes *squares, const vec move[6], vec among, vec *stuck)
{
    vec in_row[8], in_column[8], any_legal = {0}, any_placed = {0};
    decode(move + 3, among, in_row);
    decode(move, among, in_column);
    for (int row = 0; row < SIZE; row++) {
        UNROLL
        for (int column = 0; column < SIZE; column++) {
            vec *square = &squares->at[8 * row + column];
            any_legal |= *square;
            *square &= in_row[row] & in_column[column];
            any_placed |= *square;
        }
    }
    *stuck = ~any_legal;
    return any_placed;
}

/* Returns how many plies the group took. */
static int play_records(group *g)
{
    backed_runs runs;
    planes squares;
    vec *notes = g->notes.at;
    vec playing = is_nonzero(notes + MOVES_LEFT, 8), has_just_passed = {0};
    g->lagging[0] = playing;
    g->most_lag = 0;

    int ply = 0;
    for (; vec_any(playing); ply++) {
        vec move[8], stuck;
        next_moves(g, ply, move);
        vec right_side = ~(move[SIDE_BIT] ^ (notes[NAMES_SIDES] & notes[WHITE_TO_MOVE]));
        vec is_pass = move[PASS_BIT] & ~is_nonzero(move, PASS_BIT);

        sliced_moves_and_runs(&g->turns[ply % 2], &squares, &runs);
        vec good = place_discs(&squares, move, playing & right_side & ~move[PASS_BIT], &stuck);
        sliced_play(&g->turns[ply % 2], &runs, &squares, &g->turns[!(ply % 2)]);

        vec passing = playing & stuck & ~has_just_passed;
        vec pass_left_out = passing & ~is_pass;
        good |= passing & is_pass & right_side;
        has_just_passed = passing;
        fall_behind(g, pass_left_out);

        increment(notes + MOVES_LEFT, 8, good);
        UNROLL
        for (int bit = 0; bit < 8; bit++)
            notes[PLIES + bit] =
                vec_select(good, vec_splat(-(uint64_t)((ply + 1) >> bit & 1)), notes[PLIES + bit]);
        notes[WHITE_TO_MOVE] = ~notes[WHITE_TO_MOVE];
        playing = (good | pass_left_out) & is_nonzero(notes + MOVES_LEFT, 8);
    }
    return ply;
}

/* A pass is taken on trust, so one at the very end may prove to be after the end. */
INLINE bool ends_with_pass(const flipdrop_game *game)
{
    return game->length > 0 && game->moves[game->length - 1] % FLIPDROP_BY_WHITE == FLIPDROP_PASS;
}

static void write_results(group *g, int group_plies, const flipdrop_game *games,
                          flipdrop_result *results, size_t count)
{
    sliced_position *end = &g->turns[group_plies % 2], *spare = &g->turns[!(group_plies % 2)];
    planes *discs[2] = {&end->mover, &end->opponent}, *legal[2] = {&spare->mover, &spare->opponent};
    sliced_moves(discs[0], discs[1], legal[0]);
    sliced_moves(discs[1], discs[0], legal[1]);
    for (int i = 0; i < 2; i++) {
        transpose(discs[i]);
        transpose(legal[i]);
    }
    transpose(&g->notes);

    for (size_t lane = 0; lane < count; lane++) {
        const flipdrop_game *game = &games[lane];
        uint64_t notes = g->notes.of_lane[lane];
        if ((uint8_t)(notes >> MOVES_LEFT) != 0 || !has_valid_start(game) || ends_with_pass(game)) {
            results[lane] = walk_game(game);
            continue;
        }
        /* The sides went on swapping after this game had stopped. */
        int plies = (uint8_t)(notes >> PLIES), black_is = notes >> WHITE_TO_MOVE & 1;
        uint64_t black = discs[black_is]->of_lane[lane], white = discs[!black_is]->of_lane[lane];
        int placed = count_discs((black | white) ^ (game->black | game->white));
        bool can_go_on = (legal[0]->of_lane[lane] | legal[1]->of_lane[lane]) != 0;
        results[lane] = (flipdrop_result){
            .black = black,
            .white = white,
            .legal = legal[(group_plies - plies) & 1]->of_lane[lane],
            .status = can_go_on ? FLIPDROP_UNFINISHED : FLIPDROP_FINISHED,
            .side = (game->side + plies) & 1,
            .played = game->length,
            .passes = (uint8_t)(plies - placed),
            .plies = (uint8_t)plies,
        };
    }
}

void KERNEL(replay)(const flipdrop_game *games, flipdrop_result *results, size_t count)
{
    size_t done = 0;
    while (count - done >= FEWEST_SLICED) {
        group g;
        size_t lanes = smaller(count - done, LANES);
        slice_games(&g, games + done, lanes);
        write_results(&g, play_records(&g), games + done, results + done, lanes);
        done += lanes;
    }
    for (; done < count; done++)
        results[done] = walk_game(&games[done]);
}
