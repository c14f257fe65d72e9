/* Random cases for the bulk stage. No one density of discs reaches most of what can go wrong, so
 * each batch draws its own, and some take their positions from games. */
#include "fuzz/othello/hooks.h"
#include "program/program.h"

#include <string.h>

enum { LANES = 64 }; /* games that are played side by side */

static bool one_in(randomness *random, uint32_t odds)
{
    return draw_below(random, odds) == 0;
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

/* The first of the squares from a random one on. That is not uniform, but reaches them all. */
static uint8_t any_of(uint64_t squares, uint64_t chance)
{
    uint64_t later = squares & UINT64_MAX << chance % 64;
    return squares ? (uint8_t)__builtin_ctzll(later ? later : squares) : FLIPDROP_PASS;
}

static void choose_legal(randomness *random, int size, const uint64_t *mover,
                         const uint64_t *opponent, uint8_t *squares, size_t count)
{
    uint64_t legal[LANES], chances[LANES];
    fail_on_error(othello_moves(othello_walker(), size, mover, opponent, legal, count));
    draw_words(random, 0, chances, count);
    for (size_t i = 0; i < count; i++)
        squares[i] = any_of(legal[i], chances[i]);
}

/* Plays a random ply in each of at most LANES positions, and gives its square. */
static void play_on(randomness *random, int size, uint64_t *mover, uint64_t *opponent,
                    uint8_t *squares, size_t count)
{
    uint64_t flips[LANES];
    choose_legal(random, size, mover, opponent, squares, count);
    fail_on_error(othello_flips(othello_walker(), size, mover, opponent, squares, flips, count));
    for (size_t i = 0; i < count; i++) {
        uint64_t next_mover = opponent[i] ^ flips[i];
        opponent[i] = mover[i] | flips[i] | (flips[i] ? square_bit(squares[i]) : 0);
        mover[i] = next_mover;
    }
}

/* Every position of whole games, with the move that was played if the batch has squares. */
static void draw_played(randomness *random, batch *cases)
{
    enum { GAMES = 32 };
    int size = size_of(cases), plies = size * size - 4;
    uint64_t mover[GAMES], opponent[GAMES];
    uint8_t squares[GAMES];
    for (size_t at = 0, ply = 0; at < cases->count; at += GAMES, ply++) {
        size_t count = cases->count - at < GAMES ? cases->count - at : GAMES;
        for (size_t i = 0; ply % (size_t)plies == 0 && i < GAMES; i++) {
            mover[i] = opening_position(size).mover;
            opponent[i] = opening_position(size).opponent;
        }
        memcpy(MOVERS(cases) + at, mover, count * sizeof *mover);
        memcpy(OPPONENTS(cases) + at, opponent, count * sizeof *opponent);
        play_on(random, size, mover, opponent, squares, GAMES);
        if (SQUARES(cases))
            memcpy(SQUARES(cases) + at, squares, count);
    }
}

/* Only a long batch has room for games to get past their openings. */
static bool takes_played(randomness *random, const batch *cases)
{
    return cases->count > LANES && one_in(random, 16);
}

void generate_positions(randomness *random, batch *cases, bool keeps_promises)
{
    if (takes_played(random, cases))
        draw_played(random, cases);
    else
        draw_scattered(random, size_of(cases), keeps_promises || one_in(random, 2), MOVERS(cases),
                       OPPONENTS(cases), cases->count);
}

/* Draws each square from `allowed`, and empties it. */
static void draw_empty_squares(randomness *random, batch *cases, uint64_t allowed)
{
    uint8_t choices[64], *restrict squares = SQUARES(cases);
    uint64_t *restrict mover = MOVERS(cases), *restrict opponent = OPPONENTS(cases), chances = 0;
    unsigned count = 0;
    for (; allowed; allowed &= allowed - 1)
        choices[count++] = (uint8_t)__builtin_ctzll(allowed);
    for (size_t i = 0, length = cases->count; i < length; i++, chances >>= 8) {
        chances = i % 8 ? chances : draw_word(random);
        squares[i] = choices[chances % 256 * count / 256];
        mover[i] &= ~square_bit(squares[i]);
        opponent[i] &= ~square_bit(squares[i]);
    }
}

void generate_moves(randomness *random, batch *cases, bool keeps_promises)
{
    int size = size_of(cases);
    uint64_t outer = whole_board(size) & ~centre_squares(size);
    if (takes_played(random, cases)) {
        draw_played(random, cases);
        for (size_t i = 0; keeps_promises && i < cases->count; i++)
            if (SQUARES(cases)[i] == FLIPDROP_PASS) {
                batch passed = {
                    cases->operation, 1,
                    .columns = {MOVERS(cases) + i, OPPONENTS(cases) + i, SQUARES(cases) + i}};
                draw_empty_squares(random, &passed, outer);
            }
        return;
    }
    draw_scattered(random, size, keeps_promises || one_in(random, 2), MOVERS(cases),
                   OPPONENTS(cases), cases->count);
    draw_empty_squares(random, cases, keeps_promises ? outer : whole_board(size));
    /* The engine also takes passes, occupied squares, and numbers that are off the board. */
    for (size_t i = draw_below(random, 16); !keeps_promises && i < cases->count;
         i += 1 + draw_below(random, 32))
        SQUARES(cases)
    [i] = one_in(random, 2) ? FLIPDROP_PASS
                            : (uint8_t)draw_below(random, one_in(random, 2) ? 64 : 256);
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

/* Half of the records leave their passes out. None has the passes that end the game. */
static void play_games(randomness *random, int size, bool keeps_promises, flipdrop_game *games,
                       size_t count)
{
    uint64_t mover[LANES], opponent[LANES], writes_passes = draw_word(random);
    uint8_t squares[LANES], written[LANES] = {0};
    start_games(random, size, keeps_promises, games, mover, opponent, count);
    for (int ply = 0, idle_plies = 0; idle_plies < 2; ply++) {
        play_on(random, size, mover, opponent, squares, count);
        idle_plies++;
        for (size_t i = 0; i < count; i++) {
            flipdrop_game *game = &games[i];
            uint8_t mark = game->names_sides && (game->side + ply) % 2 ? FLIPDROP_BY_WHITE : 0;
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

/* Cuts a game short, or has it run on, or changes a move to any square, a pass or any byte. */
static void spoil(randomness *random, flipdrop_game *game)
{
    uint8_t *move = &game->moves[draw_below(random, game->length + 1U)];
    if (one_in(random, 3))
        game->length = (uint8_t)(move - game->moves);
    else if (one_in(random, 4))
        game->length++;
    else if (one_in(random, 4))
        *move = (uint8_t)draw_word(random);
    else
        *move = (*move & FLIPDROP_BY_WHITE) |
                (one_in(random, 8) ? FLIPDROP_PASS : draw_below(random, 64));
}

void generate_games(randomness *random, batch *cases, bool keeps_promises)
{
    for (size_t at = 0; at < cases->count; at += LANES)
        play_games(random, size_of(cases), keeps_promises, GAMES(cases) + at,
                   cases->count - at < LANES ? cases->count - at : LANES);
    for (size_t i = 0; i < cases->count; i++)
        if (one_in(random, 8))
            spoil(random, &GAMES(cases)[i]);
}

void generate_played_games(randomness *random, batch *cases, bool keeps_promises)
{
    generate_games(random, cases, keeps_promises);
    fail_on_error(othello_replay(othello_walker(), size_of(cases), GAMES(cases), RESULTS(cases),
                                 cases->count));
    cases->first = draw_word(random) >> 1 >> draw_below(random, 64);
}

void generate_seed(randomness *random, batch *cases, UNUSED bool keeps_promises)
{
    cases->seed = draw_word(random);
    cases->first = draw_word(random) >> 1 >> draw_below(random, 64);
}
