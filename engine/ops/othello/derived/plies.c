/* The games' results say how many plies each has, so every move that is reached is good. */
#include "ops/othello/derived/derived.h"

typedef struct cursor {
    flipdrop_ply row; /* the next one, but for its legal moves and its move */
    flipdrop_ply *out, *end;
    const uint8_t *written; /* the next move in the record */
} cursor;

static cursor begin(const batch *in, size_t index, flipdrop_ply *out)
{
    const flipdrop_game *game = &GAMES(in)[index];
    const flipdrop_result *result = &RESULTS(in)[index];
    int score = __builtin_popcountll(result->black) - __builtin_popcountll(result->white);
    flipdrop_ply row = {
        game->side ? game->white : game->black, game->side ? game->black : game->white,
        .game = (uint32_t)(in->first + index), .side = game->side, .score = (int8_t)score};
    return (cursor){row, out, out + result->plies, game->moves};
}

/* Lists a ply of each game that has one left, and says whether any had. */
static bool list_ply(const game_rules *rules, cursor *games, size_t count)
{
    move_list list;
    uint64_t legal[LANES];
    size_t listed = 0;
    for (size_t i = 0; i < count; i++)
        if (games[i].out < games[i].end)
            list_move(&list, listed++, i, games[i].row.mover, games[i].row.opponent,
                      *games[i].written % FLIPDROP_BY_WHITE);
    ask_moves(rules, list.mover, list.opponent, legal, listed);
    find_listed_flips(rules, &list, listed);
    for (size_t i = 0; i < listed; i++) {
        cursor *game = &games[list.lanes[i]];
        game->row.legal = legal[i];
        game->row.move = legal[i] ? list.squares[i] : FLIPDROP_PASS;
        *game->out++ = game->row;
        game->written += game->row.move == list.squares[i]; /* a pass may be left out */
        hand_over(&game->row.mover, &game->row.opponent, legal[i] ? disc_on(list.squares[i]) : 0,
                  list.flips[i]);
        game->row.side ^= 1;
        game->row.ply++;
    }
    return listed > 0;
}

flipdrop_error flipdrop_derive_plies(void *context, const batch *in, answer *out)
{
    cursor games[LANES];
    flipdrop_ply *next = out->values[0];
    for (size_t at = 0; at < in->count; at += LANES) {
        size_t lanes = at_most(LANES, in->count - at);
        for (size_t i = 0; i < lanes; next = games[i++].end)
            games[i] = begin(in, at + i, next);
        while (list_ply(context, games, lanes))
            continue;
    }
    return FLIPDROP_OK;
}
