#include "fuzz/games/shortcuts.h"

enum { MOST_POSITIONS = 100000, MOST_GAMES = 4000 };

typedef struct attempt {
    const move_list *model;
    int next[2], end; /* where each player is in the model, and where they stop */
    uint32_t drop_odds;
    bool takes_like_moves;
    randomness *random;
} attempt;

/* Many games name a move by where it starts and ends. A piece whose first move was left out may
 * still get to where its second went. */
static int find_like_move(const position *here, move_name wanted)
{
    size_t half = strlen(wanted.text) / 2;
    for (int i = 0; half > 0 && i < here->count; i++)
        if (strcmp(here->names[i].text + half, wanted.text + half) == 0)
            return i;
    return -1;
}

/* A player that has nothing left to do passes the time with any move. */
static int next_move(attempt *self, const lockstep *game)
{
    const position *here = position_in_hand(game);
    for (int *next = &self->next[game->ply % 2]; *next < self->end;) {
        move_name wanted = self->model->names[*next];
        *next += 2;
        int index = draw_below(self->random, self->drop_odds) ? find_move(here, wanted) : -2;
        if (index == -1 && self->takes_like_moves)
            index = find_like_move(here, wanted);
        if (index >= 0)
            return index;
    }
    return (int)draw_below(self->random, (uint32_t)here->count);
}

/* Tries the last `length` moves of the model, as far as they are legal. */
static void try_ending(lockstep *game, const move_list *model, int length)
{
    if (length == 0 || length > model->count || game->ply + length >= model->count)
        return;
    int index = find_move(position_in_hand(game), model->names[model->count - length]);
    if (index >= 0) {
        try_move(game, index);
        try_ending(game, model, length - 1);
        take_back(game);
    }
}

void try_shortcuts(lockstep *game, const char *start, const move_list *failing, uint64_t seed)
{
    randomness random = random_start(seed, "shortcuts", 0);
    for (int games = 0, plies = 0; games < MOST_GAMES && plies < MOST_POSITIONS; games++) {
        int held = 1 + (int)draw_below(&random, 2);
        attempt self = {failing,
                        {0, 1},
                        failing->count - held,
                        2 + draw_below(&random, 1 + (uint32_t)failing->count / 2),
                        draw_below(&random, 2),
                        &random};
        begin_game(game, start);
        for (; !is_over(game) && game->ply + held < failing->count; plies++) {
            try_ending(game, failing, held);
            advance(game, next_move(&self, game));
        }
        end_game(game);
    }
}
