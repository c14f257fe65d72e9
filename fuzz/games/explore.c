/* The bulk stage of a game: random games, in which every move is tried at each position, and games
 * that keep near a motif. */
#include "fuzz/games/hooks.h"
#include "fuzz/games/motifs.h"

enum { SHORTEST_GAME = 64, MOTIF_PLIES = 200 };

typedef struct explorer {
    style style;
    motif_book book;
    uint64_t near_motifs; /* the positions compared in such games */

    /* The game in hand. */
    bool is_under_way;
    const char *start;
    const motif *motif; /* or NULL */
    int length;         /* at which it is cut off */
} explorer;

/* Many games are long and dull at their ends, as chess is with bare kings. So the longer a length,
 * the rarer it is. */
static int draw_length(randomness *random)
{
    int length = SHORTEST_GAME;
    while (length < FLIPDROP_MAX_PLIES && draw_below(random, 5) < 2)
        length *= 2;
    return length;
}

/* Motifs get up to half of the work. */
static void start_game(explorer *self, lockstep *game, randomness *random)
{
    const start_list *all = starts_of(first_line(game->test->operation));
    self->motif = 2 * self->near_motifs < game->compared ? choose_motif(&self->book, random) : NULL;
    self->style.taste = draw_word(random);
    if (self->motif) {
        go_to_motif(game, self->motif);
        self->style.manner = draw_below(random, 4) ? BY_PIECE : FAVOURITES;
        self->length = game->ply + MOTIF_PLIES;
    } else {
        begin_game(game, self->start = all->starts[draw_word(random) % all->count].text);
        self->style.manner = draw_below(random, MANNERS);
        self->length = draw_length(random);
    }
}

/* Returns whether there was a move to go on with. One that ends the game has been compared. */
static bool try_all_moves(explorer *self, lockstep *game, randomness *random)
{
    const position *here = position_in_hand(game);
    bool ends_game[FLIPDROP_MAX_MOVES];
    for (int i = 0; i < here->count; i++) {
        try_move(game, i);
        note_move(&self->book, game, self->start);
        ends_game[i] = is_over(game);
        take_back(game);
    }
    int chosen = move_in_style(&self->style, here, ends_game, random);
    if (chosen >= 0)
        advance(game, chosen);
    return chosen >= 0;
}

uint64_t explore_ply(const target *test, randomness *random, UNUSED size_t length)
{
    static explorer self;
    lockstep *game = lockstep_for(test);
    uint64_t before = game->compared;
    if (!self.is_under_way)
        start_game(&self, game, random);
    bool goes_on = self.motif ? wander_near_motif(game, self.motif, &self.style, random)
                              : try_all_moves(&self, game, random);
    self.near_motifs += self.motif ? game->compared - before : 0;
    self.is_under_way = goes_on && game->ply < self.length;
    if (!self.is_under_way)
        end_game(game);
    return game->compared - before;
}
