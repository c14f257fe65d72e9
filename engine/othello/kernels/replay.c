/* Replays games in sliced form. Where a lane stops short, walk_game() finds out why. */
#include "records.h"
#include "walk.h"

/* Slicing costs the same for one game as for LANES, so fewer than this go as bitboards. */
enum { FEWEST_SLICED = VEC_WORDS == 8 ? 190 : VEC_WORDS == 4 ? 96 : 24 };

/* A pass is taken on trust, so one at the very end may prove to be after the end. */
INLINE bool ends_with_pass(const flipdrop_game *game)
{
    return game->length > 0 && game->moves[game->length - 1] % FLIPDROP_BY_WHITE == FLIPDROP_PASS;
}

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
        uint64_t notes = g->notes.of_lane[lane];
        if ((uint8_t)(notes >> MOVES_LEFT) != 0 || !has_valid_start(game) || ends_with_pass(game)) {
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
