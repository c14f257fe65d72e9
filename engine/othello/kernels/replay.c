/* Replays games in sliced form. Where a lane stops short, walk_game() finds out why. */
#include "records.h"
#include "walk.h"

/* A pass is taken on trust, so one at the very end may prove to be after the end. */
INLINE bool ends_with_pass(const flipdrop_game *game)
{
    return game->length > 0 && game->moves[game->length - 1] % FLIPDROP_BY_WHITE == FLIPDROP_PASS;
}

static void write_results(group *g, const flipdrop_game *games, flipdrop_result *results,
                          size_t count)
{
    sliced_position *end = &g->turns[g->ply % 2], *spare = &g->turns[!(g->ply % 2)];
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
            .legal = legal[(g->ply - plies) & 1]->of_lane[lane],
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
        planes squares;
        size_t lanes = smaller(count - done, LANES);
        slice_games(&g, games + done, lanes);
        while (vec_any(g.playing))
            play_ply(&g, &squares, &squares);
        write_results(&g, games + done, results + done, lanes);
        done += lanes;
    }
    for (; done < count; done++)
        results[done] = walk_game(&games[done]);
}
