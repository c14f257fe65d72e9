/* Random cases for the bulk stage. No one density of discs reaches most of what can go wrong, so
 * each batch draws its own. Some take their positions from games, and some vary the extremes that
 * chance never reaches: long runs on every side of a square, and very many moves. */
#include "fuzz/othello/positions.h"
#include "ops/othello/derived/derived.h"
#include "program/program.h"

#include <string.h>

/* So many positions vary one theme: as many as there are games side by side. */
enum { VARIANTS = LANES };

static bool one_in(randomness *random, uint32_t odds)
{
    return draw_below(random, odds) == 0;
}

/* Some of a batch's positions, and of its squares if it has any. It borrows their columns. */
static batch part_of(const batch *cases, size_t start, size_t count)
{
    uint8_t *squares = SQUARES(cases) ? SQUARES(cases) + start : NULL;
    return (batch){cases->operation, count,
                   .columns = {MOVERS(cases) + start, OPPONENTS(cases) + start, squares}};
}

static void draw_scattered(randomness *random, int size, bool fills_centre,
                           uint64_t *restrict mover, uint64_t *restrict opponent, size_t count)
{
    /* Long runs need a crowded board, on which most discs are the opponent's. */
    static const int crowds[] = {-3, -2, -1, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4};
    static const int movers_shares[] = {-3, -2, -2, -1, -1, -1, 0, 0, 0, 1, 2, 3};
    uint64_t board = whole_board(size), centre = fills_centre ? centre_squares(size) : 0;
    draw_words(random, crowds[draw_below(random, LENGTH(crowds))], opponent, count);
    draw_words(random, movers_shares[draw_below(random, LENGTH(movers_shares))], mover, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t discs = (opponent[i] | centre) & board;
        mover[i] &= discs;
        opponent[i] = discs ^ mover[i];
    }
}

/* Copies most of the squares in `scope` from `theme` to each of at most VARIANTS positions. */
static void impose(randomness *random, sides theme, uint64_t scope, uint64_t *restrict mover,
                   uint64_t *restrict opponent, size_t count)
{
    uint64_t copied[VARIANTS];
    draw_words(random, 2 + (int)draw_below(random, 3), copied, count);
    for (size_t i = 0; i < count; i++) {
        mover[i] ^= (mover[i] ^ theme.mover) & copied[i] & scope;
        opponent[i] ^= (opponent[i] ^ theme.opponent) & copied[i] & scope;
    }
}

/* Turns scattered positions into variants of one extreme, and empties only squares of `open`.
 * Returns the empty square in the middle if that is a star, and else NO_SQUARE. */
static int add_theme(randomness *random, int size, uint64_t open, uint64_t *mover,
                     uint64_t *opponent, size_t count)
{
    uint64_t chance = draw_word(random);
    if (one_in(random, 4)) {
        byte_source changes = source_of_seed(chance);
        sides crowd = crowded_position(&changes, size, chance >> 8, (uint8_t)chance);
        impose(random, crowd, open | crowd.mover | crowd.opponent, mover, opponent, count);
        return NO_SQUARE;
    }
    sides star = {0, 0};
    int middle = nth_square(open, draw_below(random, 1 << 16));
    lay_star(&star, size, middle, chance);
    impose(random, star, star.mover | star.opponent, mover, opponent, count);
    for (size_t i = 0; i < count; i++) {
        mover[i] &= ~square_bit(middle);
        opponent[i] &= ~square_bit(middle);
    }
    return middle;
}

/* The first of the squares from a random one on. That is not uniform, but reaches them all. */
static uint8_t any_of(uint64_t squares, uint64_t chance)
{
    uint64_t later = squares & UINT64_MAX << chance % 64;
    return squares ? (uint8_t)__builtin_ctzll(later ? later : squares) : FLIPDROP_PASS;
}

/* A player's taste in squares: it starts its search at `base`, changed in the bits of `spread`.
 * One with a fixed start fills the board from one end, which leads to many more passes. */
typedef struct taste {
    uint64_t base, spread;
} taste;

static const taste any_taste = {0, UINT64_MAX};

/* Plays a random ply in each of at most LANES positions, and gives its square. */
static void play_on(randomness *random, int size, taste player, uint64_t *restrict mover,
                    uint64_t *restrict opponent, uint8_t *restrict squares, size_t count)
{
    uint64_t legal[LANES], chances[LANES], flips[LANES];
    othello_kernels rules = walker_kernels(size);
    rules.moves(mover, opponent, legal, count);
    draw_words(random, 0, chances, count);
    for (size_t i = 0; i < count; i++)
        squares[i] = any_of(legal[i], player.base ^ (chances[i] & player.spread));
    rules.flips(mover, opponent, squares, flips, count);
    for (size_t i = 0; i < count; i++)
        hand_over(&mover[i], &opponent[i], square_bit(squares[i] % 64) & legal[i], flips[i]);
}

/* Every position of whole games, with the move that was played if the batch has squares. */
static void draw_played(randomness *random, batch *cases)
{
    enum { GAMES = 32 };
    int size = size_of(cases), plies = size * size - 4;
    uint64_t mover[GAMES], opponent[GAMES];
    uint8_t squares[GAMES];
    for (size_t at = 0, ply = 0; at < cases->count; at += GAMES, ply++) {
        size_t count = at_most(GAMES, cases->count - at);
        for (size_t i = 0; ply % (size_t)plies == 0 && i < GAMES; i++) {
            mover[i] = opening_position(size).mover;
            opponent[i] = opening_position(size).opponent;
        }
        memcpy(MOVERS(cases) + at, mover, count * sizeof *mover);
        memcpy(OPPONENTS(cases) + at, opponent, count * sizeof *opponent);
        play_on(random, size, any_taste, mover, opponent, squares, GAMES);
        if (SQUARES(cases))
            memcpy(SQUARES(cases) + at, squares, count);
    }
}

/* Draws each square from `open`, and empties it. The positions differ anyway, so a long batch
 * repeats its squares, with a period that moves them through the lanes. */
static void draw_empty_squares(randomness *random, batch *cases, uint64_t open)
{
    enum { PERIOD = 127 };
    uint8_t choices[64], squares[PERIOD];
    uint64_t *restrict mover = MOVERS(cases), *restrict opponent = OPPONENTS(cases), rest[PERIOD];
    uint32_t choice_count = 0;
    for (; open; open &= open - 1)
        choices[choice_count++] = (uint8_t)__builtin_ctzll(open);
    for (size_t i = 0; i < at_most(PERIOD, cases->count); i++) {
        squares[i] = choices[draw_below(random, choice_count)];
        rest[i] = ~square_bit(squares[i]);
    }
    for (size_t at = 0; at < cases->count; at += PERIOD) {
        size_t count = at_most(PERIOD, cases->count - at);
        memcpy(SQUARES(cases) + at, squares, count);
        for (size_t i = 0; i < count; i++) {
            mover[at + i] &= rest[i];
            opponent[at + i] &= rest[i];
        }
    }
}

/* A candidate is promised that the centre is filled. */
static uint64_t open_squares(int size, bool keeps_promises)
{
    return whole_board(size) & ~(keeps_promises ? centre_squares(size) : 0);
}

/* A star's move is in its middle. */
static void add_themes(randomness *random, batch *cases, uint64_t open)
{
    for (size_t at = 0; at < cases->count; at += VARIANTS) {
        batch part = part_of(cases, at, at_most(VARIANTS, cases->count - at));
        int middle =
            add_theme(random, size_of(cases), open, MOVERS(&part), OPPONENTS(&part), part.count);
        if (SQUARES(cases) && middle == NO_SQUARE)
            draw_empty_squares(random, &part, open);
        else if (SQUARES(cases))
            memset(SQUARES(&part), middle, part.count);
    }
}

static void draw_unplayed(randomness *random, batch *cases, bool keeps_promises)
{
    uint64_t open = open_squares(size_of(cases), keeps_promises);
    draw_scattered(random, size_of(cases), keeps_promises || one_in(random, 2), MOVERS(cases),
                   OPPONENTS(cases), cases->count);
    if (one_in(random, 6))
        add_themes(random, cases, open);
    else if (SQUARES(cases))
        draw_empty_squares(random, cases, open);
}

static void replace_passes(randomness *random, batch *cases)
{
    for (size_t i = 0; i < cases->count; i++)
        if (SQUARES(cases)[i] == FLIPDROP_PASS) {
            batch one = part_of(cases, i, 1);
            draw_empty_squares(random, &one, open_squares(size_of(cases), true));
        }
}

/* The engine also takes passes, occupied squares, and numbers that are off the board. */
static void add_odd_moves(randomness *random, uint8_t *squares, size_t count)
{
    for (size_t i = draw_below(random, 16); i < count;) {
        uint64_t chance = draw_word(random);
        uint8_t any = (uint8_t)(chance >> 8);
        squares[i] = chance & 1 ? FLIPDROP_PASS : chance & 2 ? any % 64 : any;
        i += 1 + (chance >> 59);
    }
}

void generate_positions(randomness *random, batch *cases, bool keeps_promises)
{
    /* Only a long batch has room for games to get past their openings. */
    if (cases->count > LANES && one_in(random, 16)) {
        draw_played(random, cases);
        if (SQUARES(cases) && keeps_promises)
            replace_passes(random, cases);
    } else {
        draw_unplayed(random, cases, keeps_promises);
        if (SQUARES(cases) && !keeps_promises)
            add_odd_moves(random, SQUARES(cases), cases->count);
    }
}

void generate_trees(randomness *random, batch *cases, bool keeps_promises)
{
    generate_positions(random, cases, keeps_promises);
    choose_tree(draw_word(random), cases);
}

static void start_games(randomness *random, int size, bool keeps_promises, flipdrop_game *games,
                        uint64_t *mover, uint64_t *opponent, size_t count)
{
    bool are_set_up = one_in(random, 4);
    if (are_set_up)
        draw_scattered(random, size, keeps_promises || one_in(random, 2), mover, opponent, count);
    if (are_set_up && one_in(random, 4))
        add_theme(random, size, open_squares(size, keeps_promises), mover, opponent, count);
    for (size_t i = 0; i < count; i++) {
        sides start = are_set_up ? (sides){mover[i], opponent[i]} : opening_position(size);
        bool white_first = are_set_up && one_in(random, 2);
        mover[i] = start.mover;
        opponent[i] = start.opponent;
        start = white_first ? swapped(start) : start;
        games[i] = (flipdrop_game){start.mover, start.opponent, .side = white_first,
                                   .names_sides = one_in(random, 4)};
    }
}

static taste draw_taste(randomness *random)
{
    uint64_t chance = draw_word(random);
    return one_in(random, 3) ? (taste){chance, chance >> 60} : any_taste;
}

/* Records have all their passes, none, or some, but never those that end the game. */
static void play_games(randomness *random, int size, bool keeps_promises, flipdrop_game *games,
                       size_t count)
{
    uint64_t mover[LANES], opponent[LANES];
    uint64_t writes_passes = draw_word(random), wavers = draw_word(random);
    wavers &= draw_word(random);
    uint8_t squares[LANES], written[LANES] = {0};
    taste players[2];
    for (int i = 0; i < 2; i++)
        players[i] = draw_taste(random);
    start_games(random, size, keeps_promises, games, mover, opponent, count);
    for (int ply = 0, idle_plies = 0; idle_plies < 2; ply++) {
        play_on(random, size, players[ply % 2], mover, opponent, squares, count);
        writes_passes ^= wavers & draw_word(random);
        idle_plies++;
        for (size_t i = 0; i < count; i++) {
            flipdrop_game *game = &games[i];
            uint8_t mark = (game->names_sides & (game->side + ply)) * FLIPDROP_BY_WHITE;
            if (squares[i] != FLIPDROP_PASS) {
                game->moves[written[i]++] = squares[i] | mark;
                game->length = written[i];
                idle_plies = 0;
            } else if (writes_passes >> i & 1 && written[i] == game->length) {
                game->moves[written[i]++] = FLIPDROP_PASS | mark;
            }
        }
    }
}

/* Cuts a record short, ends it with one or two passes, or makes one of the fuzzers' mistakes. */
static void spoil(randomness *random, flipdrop_game *game)
{
    if (one_in(random, 4)) {
        game->length = (uint8_t)draw_below(random, game->length + 1U);
    } else if (one_in(random, 6)) {
        for (uint32_t passes = 1 + draw_below(random, 2); passes > 0; passes--) {
            bool by_white = game->names_sides && one_in(random, 2);
            game->moves[game->length++] = FLIPDROP_PASS | (by_white ? FLIPDROP_BY_WHITE : 0);
        }
    } else {
        uint64_t chance = draw_word(random);
        spoil_game(game, 1 + (int)draw_below(random, SPOIL_KINDS - 1), (uint8_t)chance,
                   (uint8_t)(chance >> 8));
    }
}

void generate_games(randomness *random, batch *cases, bool keeps_promises)
{
    for (size_t at = 0; at < cases->count; at += LANES)
        play_games(random, size_of(cases), keeps_promises, GAMES(cases) + at,
                   at_most(LANES, cases->count - at));
    for (flipdrop_game *game = GAMES(cases); game < GAMES(cases) + cases->count; game++) {
        if (one_in(random, 16)) {
            byte_source junk = source_of_seed(draw_word(random));
            add_junk(game, &junk);
        }
        while (game->length + 2 < FLIPDROP_MAX_MOVES && one_in(random, 6))
            spoil(random, game);
    }
}

/* Of any size, or a multiple of 64, or so that the batch's numbers pass a power of two. At 2^64
 * they go round through 0. */
static uint64_t draw_first(randomness *random, size_t count)
{
    uint64_t chance = draw_word(random);
    if (one_in(random, 16))
        return -(chance % count);
    if (one_in(random, 4))
        return (UINT64_C(1) << (16 + draw_below(random, 48))) - chance % count;
    chance >>= draw_below(random, 64);
    return one_in(random, 4) ? chance / 64 * 64 : chance;
}

void generate_played_games(randomness *random, batch *cases, bool keeps_promises)
{
    generate_games(random, cases, keeps_promises);
    fail_on_error(othello_replay(othello_walker(), size_of(cases), GAMES(cases), RESULTS(cases),
                                 cases->count));
    cases->first = draw_first(random, cases->count);
}

void generate_seed(randomness *random, batch *cases, UNUSED bool keeps_promises)
{
    cases->seed = draw_word(random);
    cases->seed >>= one_in(random, 4) ? draw_below(random, 64) : 0; /* people choose small seeds */
    cases->first = draw_first(random, cases->count);
}

/* Games that are about as old, as a search's leaves are. Each group of lanes has its own age. */
static void draw_leaves(randomness *random, batch *cases)
{
    int size = size_of(cases);
    uint8_t squares[LANES];
    for (size_t i = 0; i < cases->count; i++)
        set_position(cases, i, opening_position(size));
    for (size_t at = 0; at < cases->count; at += LANES)
        for (uint32_t plies = draw_below(random, (uint32_t)(size * size)); plies > 0; plies--)
            play_on(random, size, any_taste, MOVERS(cases) + at, OPPONENTS(cases) + at, squares,
                    at_most(LANES, cases->count - at));
}

/* Shares the batch's games among positions: one each, all for one, or something between. */
static size_t draw_each(randomness *random, size_t games)
{
    if (one_in(random, 2))
        return 1;
    return one_in(random, 2) ? games : 1 + draw_below(random, (uint32_t)at_most(70, games));
}

void generate_starts(randomness *random, batch *cases, bool keeps_promises)
{
    generate_seed(random, cases, keeps_promises);
    cases->options[EACH] = draw_each(random, cases->count);
    cases->count /= cases->options[EACH];
    batch positions = {cases->operation, cases->count,
                       .columns = {MOVERS(cases), OPPONENTS(cases)}};
    if (one_in(random, 3))
        draw_leaves(random, &positions);
    else
        generate_positions(random, &positions, keeps_promises);
    bool has_sides = !one_in(random, 4);
    for (size_t i = 0; i < cases->count; i++)
        SIDES(cases)[i] = has_sides && one_in(random, 2);
}
