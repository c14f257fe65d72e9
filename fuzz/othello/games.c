/* The encoding of games. */
#include "fuzz/othello/positions.h"

#include <string.h>

/* The bits of a game's first byte. */
enum {
    SET_UP = 1,
    WHITE_FIRST = 2,
    NAMES_SIDES = 4,
    WRITES_PASSES = 8,
    WAVERS = 16, /* writes some passes only */
    HAS_JUNK = 32,
    LITERAL = 0xf8 /* and above */
};

enum { UNSPOILT, ANY_BYTE, ANY_SQUARE, EXTRA_PASS, OTHER_SIDE, ONE_MORE, ONE_LESS, BAD_START };
enum { SPOIL_CODES = 24, WHOLE_GAME = 128 };

typedef struct script {
    int flags, length;
    policy policies[2];
    byte_source random;
} script;

static policy policy_of(int code)
{
    /* Looking at the replies costs ten times as much, so it is the rarest. */
    static const policy rare[8] = {PLAY_FIRST,          PLAY_LAST,        PLAY_MOST_FLIPS,
                                   PLAY_MOST_FLIPS,     PLAY_MOST_FLIPS,  PLAY_FEWEST_FLIPS,
                                   PLAY_FEWEST_REPLIES, PLAY_MOST_REPLIES};
    return code < 8 ? PLAY_ANY : rare[code - 8];
}

static uint8_t side_mark(const flipdrop_game *game, int side)
{
    return game->names_sides && side == FLIPDROP_WHITE ? FLIPDROP_BY_WHITE : 0;
}

/* Plays one move more than the game holds: a replay that runs on will find it legal. */
static void play(flipdrop_game *game, int size, sides position, script *plan)
{
    int written = 0;
    for (int side = game->side; written <= plan->length; side ^= 1) {
        uint64_t legal = legal_moves(size, position);
        if (!legal && !legal_moves(size, swapped(position)))
            break;
        uint8_t chance = take_byte(&plan->random);
        int move = legal ? choose_move(size, position, legal, plan->policies[side], chance)
                         : FLIPDROP_PASS;
        if (legal || (plan->flags & WRITES_PASSES && !(plan->flags & WAVERS && chance % 2)))
            game->moves[written++] = (uint8_t)move | side_mark(game, side);
        position = after_move(size, position, move);
    }
    game->length = (uint8_t)(written < plan->length ? written : plan->length);
}

void add_junk(flipdrop_game *game, byte_source *random)
{
    for (int i = game->length + 1; i < FLIPDROP_MAX_MOVES; i++)
        game->moves[i] = take_byte(random);
    for (size_t i = 0; i < sizeof game->reserved; i++)
        game->reserved[i] = take_byte(random);
    if (game->names_sides)
        game->names_sides = 1 + take_byte(random) % 255;
}

static void spoil_start(flipdrop_game *game, int where, int value)
{
    if (value % 4 == 0)
        game->side = (uint8_t)where;
    else if (value % 4 == 1)
        game->length = (uint8_t)where;
    else
        *(value % 4 == 2 ? &game->black : &game->white) |= square_bit(where % 64);
}

void spoil_game(flipdrop_game *game, int kind, int where, int value)
{
    int at = kind == ONE_MORE ? game->length : where % (game->length + 1);
    uint8_t *move = &game->moves[at];
    size_t later = FLIPDROP_MAX_MOVES - 1 - (size_t)at;
    uint8_t mark = *move & FLIPDROP_BY_WHITE;
    if (kind == EXTRA_PASS || kind == ONE_MORE) {
        memmove(move + 1, move, later);
        *move = (kind == EXTRA_PASS || value % 4 == 0 ? FLIPDROP_PASS : where % 64) |
                side_mark(game, value / 128);
        game->length++;
    } else if (kind == ANY_BYTE || kind == ANY_SQUARE) {
        *move = (uint8_t)(kind == ANY_BYTE ? value : value % 64 | mark);
    } else if (kind == OTHER_SIDE) {
        *move ^= FLIPDROP_BY_WHITE;
    } else if (kind == ONE_LESS && at < game->length) {
        memmove(move, move + 1, later);
        game->length--;
    } else if (kind == BAD_START) {
        spoil_start(game, where, value);
    }
}

static void take_literal_game(byte_source *in, flipdrop_game *game)
{
    game->black = take_number(in, 8);
    game->white = take_number(in, 8);
    game->side = take_byte(in);
    game->names_sides = take_byte(in);
    game->length = take_byte(in);
    for (size_t i = 0; i < sizeof game->reserved; i++)
        game->reserved[i] = take_byte(in);
    int stored = take_byte(in) % (FLIPDROP_MAX_MOVES + 1);
    for (int i = 0; i < stored; i++)
        game->moves[i] = take_byte(in);
}

static void take_game(byte_source *in, int size, flipdrop_game *game)
{
    *game = (flipdrop_game){0};
    script plan = {.flags = take_byte(in)};
    if (plan.flags >= LITERAL) {
        take_literal_game(in, game);
        return;
    }
    int length = take_byte(in), policies = take_byte(in);
    plan.length = length < WHOLE_GAME ? length % 64 : FLIPDROP_MAX_MOVES - 2;
    plan.policies[FLIPDROP_BLACK] = policy_of(policies % 16);
    plan.policies[FLIPDROP_WHITE] = policy_of(policies / 16);
    plan.random = source_of_seed(take_number(in, 4));
    int kind = take_byte(in) % SPOIL_CODES, where = take_byte(in), value = take_byte(in);

    sides start = opening_position(size);
    if (plan.flags & SET_UP)
        start = take_position(in, size, start);
    game->side = plan.flags & WHITE_FIRST ? FLIPDROP_WHITE : FLIPDROP_BLACK;
    game->black = game->side == FLIPDROP_BLACK ? start.mover : start.opponent;
    game->white = game->side == FLIPDROP_BLACK ? start.opponent : start.mover;
    game->names_sides = (plan.flags & NAMES_SIDES) != 0;
    play(game, size, start, &plan);
    if (plan.flags & HAS_JUNK)
        add_junk(game, &plan.random);
    else
        game->moves[game->length] = 0;
    spoil_game(game, kind, where, value);
}

void take_game_case(byte_source *in, batch *cases, size_t index)
{
    take_game(in, size_of(cases), &GAMES(cases)[index]);
    refresh_result(cases, index);
}

void put_game_case(byte_string *out, const batch *cases, size_t index)
{
    const flipdrop_game *game = &GAMES(cases)[index];
    size_t stored = FLIPDROP_MAX_MOVES;
    while (stored > 0 && game->moves[stored - 1] == 0)
        stored--;
    put_number(out, LITERAL, 1);
    put_number(out, game->black, 8);
    put_number(out, game->white, 8);
    put_number(out, game->side, 1);
    put_number(out, game->names_sides, 1);
    put_number(out, game->length, 1);
    put_bytes(out, game->reserved, sizeof game->reserved);
    put_number(out, stored, 1);
    put_bytes(out, game->moves, stored);
}
