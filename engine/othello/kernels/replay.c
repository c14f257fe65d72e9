/* Replays games in sliced form. Where a lane stops short, walk_game() finds out why. */
#include "records.h"
#include "walk.h"

/* Slicing costs the same for one game as for LANES, so fewer than this go side by side. */
enum { FEWEST_SLICED = VEC_WORDS == 1 ? 24 : (SIZE / 2 + 1) * VEC_BYTES + 1 };

static void write_results(group *g, const flipdrop_game *games, flipdrop_result *results,
                          size_t count)
{
    planes *discs[2] = {&g->position.mover, &g->position.opponent}, legal[2];
    sliced_moves(discs[0], discs[1], &legal[0]);
    sliced_moves(discs[1], discs[0], &legal[1]);
    for (int i = 0; i < 2; i++) {
        transpose(discs[i]);
        transpose(&legal[i]);
    }
    transpose(&g->notes);

    for (size_t lane = 0; lane < count; lane++) {
        const flipdrop_game *game = &games[lane];
        if (lane + 8 < count)
            __builtin_prefetch(&results[lane + 8]);
        uint64_t notes = g->notes.of_lane[lane];
        if ((uint8_t)(notes >> MOVES_LEFT) != 0 || is_for_walk_game(game)) {
            results[lane] = walk_game(game);
            continue;
        }
        /* The sides went on swapping after this game had stopped. */
        int plies = (uint8_t)(notes >> PLIES), black_is = notes >> WHITE_TO_MOVE & 1;
        uint64_t on_board = board_squares(SIZE); /* the other planes mean nothing */
        int mover_is = (g->ply - plies) & 1;
        write_good_result(&results[lane], game, discs[black_is]->of_lane[lane],
                          discs[!black_is]->of_lane[lane], legal[mover_is].of_lane[lane] & on_board,
                          legal[!mover_is].of_lane[lane] & on_board, plies);
    }
}

void KERNEL(replay)(const flipdrop_game *games, flipdrop_result *results, size_t count)
{
    size_t done = 0;
    while (count - done >= FEWEST_SLICED) {
        group g;
        size_t lanes = smaller(count - done, LANES);
        slice_games(&g, games + done, lanes);
        while (any_lane(g.playing))
            play_ply(&g, NULL);
        write_results(&g, games + done, results + done, lanes);
        done += lanes;
    }
    walk_games(games + done, results + done, count - done);
}
