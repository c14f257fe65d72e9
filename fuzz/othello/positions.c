/* The encoding of positions and moves. */
#include "fuzz/othello/positions.h"

#include <limits.h>

enum { LITERAL, MIXED, ENDGAME, STAR, PLAYED, CROWDED, VARIED, SYMMETRIC, POSITION_FORMS };
enum { RAW_BYTE, ANY_SQUARE, EMPTY_SQUARE, PASS, BIGGEST_MOVE, MOVE_FORMS = 8 };

/* Found by annealing. In the first four of a size the mover has the most moves seen
 * (20 and 34); in the others some move leaves the opponent nearly as many. */
static const sides crowded[2][8] = {
    {{0x000000041c020800, 0x0000001a021c1600},
     {0x000008081c040008, 0x00000016001a1600},
     {0x000000080e1c0400, 0x0000001610021a00},
     {0x000000000c270400, 0x0000001a12081a00},
     {0x0000001c12020401, 0x000001020c1c0800},
     {0x0000001602101002, 0x000008081c0c0004},
     {0x0000000810120c01, 0x000020040e0c1020},
     {0x0000001418021400, 0x00000802041c0808}},
    {{0x0220211c482c2000, 0x0053584016405e00},
     {0x00086408382c0000, 0x0276005644525600},
     {0x080414308a640800, 0x802a620a50027600},
     {0x8000141c20061020, 0x00aa2a225a600e40},
     {0x006600ca10160052, 0x001866102c084024},
     {0x00760c6879007400, 0x04083010003d0800},
     {0x0076045648420240, 0x00086808342c0480},
     {0x0052601002425600, 0x062108481c3c2040}},
};

static int take_square(byte_source *in, int size)
{
    return nth_square(whole_board(size), take_byte(in));
}

/* 0 empties the square, 1 gives it to the mover and 2 to the opponent. */
static void set_square(sides *position, int square, int owner)
{
    uint64_t bit = square_bit(square);
    position->mover = (position->mover & ~bit) | (owner == 1 ? bit : 0);
    position->opponent = (position->opponent & ~bit) | (owner == 2 ? bit : 0);
}

/* Shares are in eighths. */
static sides mixed_position(byte_source *random, int size, int empty_share, int mover_share)
{
    sides position = {0, 0};
    for (uint64_t rest = whole_board(size); rest; rest &= rest - 1) {
        int roll = take_byte(random);
        if (roll % 8 >= empty_share)
            set_square(&position, __builtin_ctzll(rest), roll / 32 < mover_share ? 1 : 2);
    }
    return position;
}

static sides endgame(byte_source *random, int size, int tweak)
{
    sides position = mixed_position(random, size, 0, tweak / 8 % 9);
    for (int i = 0; i < 1 + tweak % 8; i++)
        set_square(&position, take_square(random, size), 0);
    return position;
}

/* Lays a run of the opponent's discs, and what ends it. Below 160, `code` gives the
 * longest run that flips. */
static void lay_ray(sides *position, int size, int origin, int direction, int code)
{
    int run = code < 160 ? INT_MAX : code % 8;
    bool closed = code < 224;
    for (int square = next_square(size, origin, direction); square != NO_SQUARE; run--) {
        int beyond = next_square(size, square, direction);
        bool ends = run == 0 || (closed && beyond == NO_SQUARE);
        set_square(position, square, ends ? closed : 2);
        square = ends ? NO_SQUARE : beyond;
    }
}

void lay_star(sides *position, int size, int origin, uint64_t rays)
{
    set_square(position, origin, 0);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        lay_ray(position, size, origin, direction, (uint8_t)(rays >> 8 * direction));
}

static sides star(byte_source *random, int size, int tweak, uint64_t rays)
{
    sides position = mixed_position(random, size, 8 - tweak / 64 * 2, 4);
    lay_star(&position, size, nth_square(whole_board(size), (unsigned)tweak % 64), rays);
    return position;
}

static sides played_position(byte_source *random, int size, int plies)
{
    sides position = opening_position(size);
    for (int ply = 0; ply < plies; ply++) {
        uint64_t legal = legal_moves(size, position);
        int move = legal ? nth_square(legal, take_byte(random)) : FLIPDROP_PASS;
        position = after_move(size, position, move);
    }
    return position;
}

static sides varied(byte_source *random, int size, sides position, int tweak)
{
    position.mover = reflected(size, position.mover, tweak % 8);
    position.opponent = reflected(size, position.opponent, tweak % 8);
    for (int i = 0; i < tweak / 8 % 4; i++) {
        int square = take_square(random, size);
        set_square(&position, square, take_byte(random) % 3);
    }
    return tweak >= 224 ? swapped(position) : position;
}

sides crowded_position(byte_source *random, int size, uint64_t choice, int tweak)
{
    return varied(random, size, crowded[size == 8][choice % 8], tweak);
}

static sides symmetric(byte_source *random, int size, int tweak)
{
    sides half = mixed_position(random, size, 2 + tweak / 8 % 6, 2);
    uint64_t mover = half.mover | reflected(size, half.mover, tweak % 8);
    return (sides){mover, (half.opponent | reflected(size, half.opponent, tweak % 8)) & ~mover};
}

sides take_position(byte_source *in, int size, sides previous)
{
    int form = take_byte(in) % POSITION_FORMS, tweak = take_byte(in);
    uint64_t first = take_number(in, 8), second = take_number(in, 8);
    byte_source random = source_of_seed(first);
    switch (form) {
    case MIXED:
        return mixed_position(&random, size, tweak % 8, tweak / 8 % 9);
    case ENDGAME:
        return endgame(&random, size, tweak);
    case STAR:
        return star(&random, size, tweak, second);
    case PLAYED:
        return played_position(&random, size, tweak % (size * size));
    case CROWDED:
        return crowded_position(&random, size, second, tweak);
    case VARIED:
        return varied(&random, size, previous, tweak);
    case SYMMETRIC:
        return symmetric(&random, size, tweak);
    default:
        return (sides){first & whole_board(size), second & ~first & whole_board(size)};
    }
}

static int merit(int size, sides position, int move, policy rule)
{
    if (rule == PLAY_FIRST || rule == PLAY_LAST)
        return rule == PLAY_LAST ? move : -move;
    sides next = after_move(size, position, move);
    if (rule == PLAY_MOST_FLIPS || rule == PLAY_FEWEST_FLIPS)
        return (rule == PLAY_MOST_FLIPS ? 1 : -1) * disc_count(next.opponent);
    return (rule == PLAY_MOST_REPLIES ? 1 : -1) * disc_count(legal_moves(size, next));
}

int choose_move(int size, sides position, uint64_t legal, policy rule, uint8_t chance)
{
    if (rule == PLAY_ANY)
        return nth_square(legal, chance);
    uint64_t best_moves = 0;
    for (int best = INT_MIN; legal; legal &= legal - 1) {
        int move = __builtin_ctzll(legal), value = merit(size, position, move, rule);
        if (value >= best) {
            best_moves = (value == best ? best_moves : 0) | square_bit(move);
            best = value;
        }
    }
    return nth_square(best_moves, chance);
}

static uint8_t take_move(byte_source *in, int size, sides position)
{
    int form = take_byte(in) % MOVE_FORMS;
    uint8_t value = take_byte(in);
    if (form == RAW_BYTE || form == ANY_SQUARE)
        return form == RAW_BYTE ? value : value % 64;
    uint64_t empty = whole_board(size) & ~(position.mover | position.opponent);
    uint64_t choices = form == PASS           ? 0
                       : form == EMPTY_SQUARE ? empty
                                              : legal_moves(size, position);
    policy rule = form == BIGGEST_MOVE ? PLAY_MOST_FLIPS : PLAY_ANY;
    return choices ? (uint8_t)choose_move(size, position, choices, rule, value) : FLIPDROP_PASS;
}

void take_position_case(byte_source *in, batch *cases, size_t index)
{
    int size = size_of(cases);
    sides previous = index == 0 ? opening_position(size) : position_at(cases, index - 1);
    set_position(cases, index, take_position(in, size, previous));
    if (has_squares(cases))
        SQUARES(cases)[index] = take_move(in, size, position_at(cases, index));
    if (cases->operation->input == &starts_kind)
        SIDES(cases)[index] = take_byte(in) % 2;
}

void put_position_case(byte_string *out, const batch *cases, size_t index)
{
    put_number(out, LITERAL, 2);
    put_number(out, MOVERS(cases)[index], 8);
    put_number(out, OPPONENTS(cases)[index], 8);
    if (has_squares(cases))
        put_number(out, RAW_BYTE, 1);
    if (SQUARES(cases)) /* or the sides, which share that column */
        put_number(out, SQUARES(cases)[index], 1);
}
