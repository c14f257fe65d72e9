/* The bulk stage of a game: random games, in which every move is tried at each position. Uniform
 * play seldom meets the rare rules, so each game takes a style of its own. */
#include "core/random.h"
#include "fuzz/games/hooks.h"

typedef enum style {
    UNIFORM,
    RARE_MOVES, /* a move is the likelier, the fewer times it has been legal */
    FAVOURITES, /* a few names are chosen again and again, which fills a column or repeats a
                   position */
    STYLES
} style;

enum { NAME_SLOTS = 1 << 16 };

typedef struct walk {
    bool is_under_way;
    style style;
    int length; /* at which it is cut off */
    uint64_t taste;
    uint32_t times_legal[NAME_SLOTS];
} walk;

static uint32_t *times_legal(walk *self, move_name name)
{
    return &self->times_legal[name_key(name) >> 48];
}

static double weight_of(walk *self, move_name name)
{
    enum { FAVOUR_BITS = 8 };
    double times = ++*times_legal(self, name);
    if (self->style == FAVOURITES)
        return 1 << scramble(name_key(name) ^ self->taste) % FAVOUR_BITS;
    return self->style == RARE_MOVES ? 1 / times : 1;
}

/* Many games are long and dull at their ends, as chess is with bare kings. A length that is four
 * times another is drawn a quarter as often, so that short games get their share of the time. */
static int draw_length(randomness *random)
{
    int length = 64;
    while (length < FLIPDROP_MAX_PLIES && draw_below(random, 5) < 2)
        length *= 2;
    return length;
}

static void start_walk(walk *self, lockstep *game, randomness *random)
{
    const start_list *all = starts_of(first_line(game->test->operation));
    begin_game(game, all->starts[draw_word(random) % all->count].text);
    self->is_under_way = true;
    self->style = draw_below(random, STYLES);
    self->length = draw_length(random);
    self->taste = draw_word(random);
}

/* Returns the move to go on with, or -1. One that ends the game has been compared already. */
static int try_all_moves(walk *self, lockstep *game, randomness *random)
{
    const position *here = position_in_hand(game);
    int chosen = -1;
    double total = 0;
    for (int i = 0; i < here->count; i++) {
        try_move(game, i);
        double weight = is_over(game) ? 0 : weight_of(self, here->names[i]);
        take_back(game);
        total += weight;
        if ((double)(draw_word(random) >> 11) * 0x1p-53 * total < weight)
            chosen = i;
    }
    return chosen;
}

uint64_t explore_ply(const target *test, randomness *random, UNUSED size_t length)
{
    static walk self;
    lockstep *game = lockstep_for(test);
    uint64_t before = game->compared;
    if (!self.is_under_way)
        start_walk(&self, game, random);
    int chosen = try_all_moves(&self, game, random);
    self.is_under_way = chosen >= 0 && game->ply < self.length;
    if (self.is_under_way)
        advance(game, chosen);
    else
        end_game(game);
    return game->compared - before;
}
