/* Lists the plies of games that are known to be good. They are played in sliced form,
 * and only two sets of squares a ply are turned back into bitboards: the legal moves,
 * and the mover's discs afterwards. The rest of a row follows from those. */
#include "lone.h"
#include "records.h"

/* Rows are written this many at a time, so that each visit to a game fills cache lines. */
enum { STRIDE = 8 };

/* Fewer games than this are listed sooner one by one. */
enum { FEWEST_SLICED = VEC_WORDS == 8 ? 200 : VEC_WORDS == 4 ? 112 : 40 };

typedef struct unsliced_ply {
    planes legal, discs_after;
} unsliced_ply;

/* The small fields of a flipdrop_ply are kept as one word, at these bits. */
enum {
    PLY_AT = 8 * (offsetof(flipdrop_ply, ply) % 8),
    SIDE_AT = 8 * (offsetof(flipdrop_ply, side) % 8),
    MOVE_AT = 8 * (offsetof(flipdrop_ply, move) % 8),
    SCORE_AT = 8 * (offsetof(flipdrop_ply, score) % 8),
};

typedef struct listing {
    uint64_t mover, opponent, fields;
    flipdrop_ply *next;
} listing;

INLINE listing begin_listing(uint64_t number, const flipdrop_game *game,
                             const flipdrop_result *result, flipdrop_ply *plies)
{
    uint8_t score = (uint8_t)(count_discs(result->black) - count_discs(result->white));
    return (listing){
        .mover = game->side ? game->white : game->black,
        .opponent = game->side ? game->black : game->white,
        .fields = (uint32_t)number | (uint64_t)game->side << SIDE_AT | (uint64_t)score << SCORE_AT,
        .next = plies,
    };
}

INLINE void list_ply(listing *game, uint64_t legal, uint64_t discs_after)
{
    uint64_t disc = discs_after & legal;
    uint64_t move = disc ? (uint64_t)__builtin_ctzll(disc) : FLIPDROP_PASS;
    uint64_t fields = game->fields | move << MOVE_AT;
    flipdrop_ply *row = game->next++;
    row->mover = game->mover;
    row->opponent = game->opponent;
    row->legal = legal;
    memcpy((uint8_t *)row + offsetof(flipdrop_ply, game), &fields, sizeof fields);

    game->mover = game->opponent & ~discs_after;
    game->opponent = discs_after;
    game->fields = (game->fields + (UINT64_C(1) << PLY_AT)) ^ UINT64_C(1) << SIDE_AT;
}

static void list_one_game(listing game, const flipdrop_game *record, int plies)
{
    for (int ply = 0, read = 0; ply < plies; ply++) {
        uint64_t legal = one_legal_moves(game.mover, game.opponent), won = 0;
        while (legal && !won && read < FLIPDROP_MAX_MOVES) {
            unsigned move = record->moves[read++] % FLIPDROP_BY_WHITE;
            if (move < FLIPDROP_PASS)
                won = one_flips_of(game.mover, game.opponent, move) | UINT64_C(1) << move;
        }
        list_ply(&game, legal, game.mover | won);
    }
}

static void play_stride(group *g, unsliced_ply *stride, size_t plies)
{
    for (unsliced_ply *ply = stride; ply < stride + plies; ply++) {
        sliced_moves(&g->position.mover, &g->position.opponent, &ply->legal);
        play_ply(g, &ply->legal);
        memcpy(ply->discs_after.of_lane, g->position.opponent.of_lane, LANES * sizeof(uint64_t));
        transpose(&ply->legal);
        transpose(&ply->discs_after);
        /* Planes off a small board mean nothing. */
        for (int i = 0; SIZE < 8 && i < 64; i++)
            ply->legal.at[i] &= board_squares(SIZE);
    }
}

static void list_group(listing *listings, const flipdrop_game *games,
                       const flipdrop_result *results, size_t count)
{
    group g;
    unsliced_ply stride[STRIDE];
    size_t longest = 0;
    for (size_t lane = 0; lane < count; lane++)
        longest = results[lane].plies > longest ? results[lane].plies : longest;

    slice_games(&g, games, count);
    for (size_t start = 0; start < longest; start += STRIDE) {
        play_stride(&g, stride, smaller(longest - start, STRIDE));
        for (size_t lane = 0; lane < count; lane++) {
            listing game = listings[lane];
            size_t end = smaller(results[lane].plies, start + STRIDE);
            for (size_t i = 0; start + i < end; i++)
                list_ply(&game, stride[i].legal.of_lane[lane], stride[i].discs_after.of_lane[lane]);
            listings[lane] = game;
        }
    }
}

void KERNEL(plies)(uint64_t first, const flipdrop_game *games, const flipdrop_result *results,
                   flipdrop_ply *plies, size_t count)
{
    for (size_t done = 0; done < count; done += LANES) {
        listing listings[LANES];
        size_t lanes = smaller(count - done, LANES);
        for (size_t lane = 0, i = done; lane < lanes; plies += results[i].plies, lane++, i++)
            listings[lane] = begin_listing(first + i, &games[i], &results[i], plies);

        if (lanes >= FEWEST_SLICED)
            list_group(listings, games + done, results + done, lanes);
        else
            for (size_t lane = 0; lane < lanes; lane++)
                list_one_game(listings[lane], &games[done + lane], results[done + lane].plies);
    }
}
