/* Random games that share a stream: side by side, or one alone. */
#include "group.h"
#include "lone.h"
#include "playout.h"

/* As many as a stream fills in the narrowest rows, or as are played in words. */
enum { MOST_GROUPS = LOOKS_UP_QUICKLY ? 4 : FEWEST_PLAYED_SLICED };

INLINE unsigned choose_move(uint64_t legal, uint64_t fraction)
{
    return nth_square(legal, (unsigned)fraction * (unsigned)count_discs(legal) >> FRACTION_BITS);
}

static void play_alone(const random_games *call, cursor at, unsigned game)
{
    uint64_t state[4];
    open_stream(state, call->seed, call->first + at.index);
    lone mover = lone_of(call->mover[at.position]), opponent = lone_of(call->opponent[at.position]);
    uint8_t moves[FLIPDROP_MAX_MOVES];
    int ply = 0, length = 0;
    for (; ply < length + 2; ply++) {
        uint64_t fraction = 0, word;
        UNROLL
        for (int i = 0; i < FRACTION_BITS; i++) {
            DRAW_WORD(state, word);
            fraction |= (word >> game & 1) << i;
        }
        uint64_t legal = lone_moves(mover, opponent);
        unsigned move = moves[ply] = (uint8_t)choose_move(legal, fraction);
        lone moved = mover;
        if (legal) {
            lone flips = lone_flips(mover, opponent, move);
            moved |= flips | lone_of(1) << move;
            opponent ^= flips;
            length = ply + 1;
        }
        mover = opponent, opponent = moved;
    }
    uint64_t discs[2];
    discs[ply % 2] = word_of(mover), discs[!(ply % 2)] = word_of(opponent);
    if (call->games) {
        memset(call->games[at.index].moves, 0, FLIPDROP_MAX_MOVES);
        memcpy(call->games[at.index].moves, moves, (size_t)length);
    }
    write_outcome(call, at.index, start_of(call, at.position), discs[0], discs[1], (uint8_t)length);
}

/* Of the games of a stream. The rest is room for a group that starts near the end. */
typedef struct ply_fractions {
    uint8_t low[2 * GAMES_PER_STREAM], high[2 * GAMES_PER_STREAM];
} ply_fractions;

INLINE void draw_words(uint64_t state[4], uint64_t words[FRACTION_BITS])
{
    UNROLL
    for (int i = 0; i < FRACTION_BITS; i++)
        DRAW_WORD(state, words[i]);
}

INLINE void deal_fractions(const uint64_t words[FRACTION_BITS], size_t first_game, size_t count,
                           ply_fractions *fractions)
{
    for (size_t game = first_game / VEC_BYTES * VEC_BYTES; game < first_game + count;
         game += VEC_BYTES) {
        vec low = {0}, high = {0};
        UNROLL
        for (int i = 0; i < 8; i++) {
            low = bytes_set_bit(low, i, (const uint8_t *)&words[i] + game / 8);
            high = bytes_set_bit(high, i, (const uint8_t *)&words[8 + i] + game / 8);
        }
        memcpy(fractions->low + game, &low, sizeof low);
        memcpy(fractions->high + game, &high, sizeof high);
    }
}

typedef struct players {
    vec mover[8], opponent[8], legal[8];
    size_t most_empty, plies;
    vec moves[FLIPDROP_MAX_MOVES];
} players;

INLINE void take_places(form f, players *p, const random_games *call, cursor *at, size_t count)
{
    uint64_t mover[VEC_BYTES], opponent[VEC_BYTES];
    memset(mover, 0, lanes_of(f) * sizeof *mover);
    memset(opponent, 0, lanes_of(f) * sizeof *opponent);
    int most_empty = 2;
    for (size_t i = 0; i < count; i++, advance(call, at)) {
        game_start start = start_of(call, at->position);
        mover[place_of(f, i)] = start.mover, opponent[place_of(f, i)] = start.opponent;
        int empty = SIZE * SIZE - count_discs(start.mover | start.opponent);
        most_empty = empty > most_empty ? empty : most_empty;
        prefetch_outputs(call, at->index);
    }
    load_parts(f, mover, p->mover);
    load_parts(f, opponent, p->opponent);
    find_moves(f, p->mover, p->opponent, p->legal);
    p->most_empty = (size_t)most_empty, p->plies = 0;
}

/* The choice is made game by game, which leaves the vector units free for the rest. */
INLINE vec play_in_words(players *p, const uint8_t *low, const uint8_t *high)
{
    uint64_t moves = 0;
    UNROLL
    for (size_t i = 0; i < VEC_WORDS; i++) {
        uint64_t move = choose_move(((const uint64_t *)p->legal)[i], low[i] | high[i] << 8);
        moves |= move << 8 * i;
    }
    vec move = vec_widen((const uint8_t *)&moves);
    vec mover = p->mover[0], flips = flips_at(mover, p->opponent[0], move);
    p->mover[0] = p->opponent[0] ^ flips;
    p->opponent[0] = mover | flips | disc_of(move);
    return move;
}

/* A ply has two halves, so that the drawing of random numbers, and other groups' work, can fill
 * the wait for the first. The best place to divide it was found by trial. */
INLINE void begin_ply(form f, players *p, size_t ply, const uint8_t *low, const uint8_t *high)
{
    if (f == IN_ROWS)
        row_choose(p->legal, low, high, &p->moves[ply]);
    else
        p->moves[ply] = play_in_words(p, low, high);
    p->plies = ply + 1;
}

INLINE void finish_ply(form f, players *p, size_t ply)
{
    vec is_flipless;
    if (f == IN_ROWS)
        row_play(p->mover, p->opponent, &p->moves[ply], &is_flipless);
    find_moves(f, p->mover, p->opponent, p->legal);
}

INLINE vec lanes_that_move(form f, vec moves)
{
    return zero_lanes(f, moves & in_each_lane(f, FLIPDROP_PASS));
}

/* To see that a board is full saves the last two plies. No look is worth its time until they all
 * can be. */
INLINE bool is_playing(form f, const players *p)
{
    if (p->plies < p->most_empty)
        return true;
    vec empty[8];
    UNROLL
    for (int i = 0; i < parts_of(f); i++)
        empty[i] = ~(p->mover[i] | p->opponent[i]) &
                   (f == IN_ROWS ? bytes_splat((1 << SIZE) - 1) : vec_splat(board_squares(SIZE)));
    vec moved_lately = lanes_that_move(f, p->moves[p->plies - 1] & p->moves[p->plies - 2]);
    return vec_any(moved_lately & ~empty_lanes(f, empty));
}

/* A ply with no move is a pass only if the game moves again. Sets `count` words of each game's
 * moves, and returns the games' lengths. */
INLINE vec collect_moves(form f, const players *p, uint64_t words[][VEC_BYTES], size_t count)
{
    vec moves_later = {0}, length = {0};
    while (count-- > 0) {
        vec eight[8] = {0};
        UNROLL
        for (int i = 7; i >= 0; i--) {
            size_t ply = 8 * count + (size_t)i;
            if (ply >= p->plies)
                continue;
            moves_later |= lanes_that_move(f, p->moves[ply]);
            length += moves_later & in_each_lane(f, 1);
            set_byte(f, eight, (size_t)i, p->moves[ply] & moves_later);
        }
        store_parts(f, eight, words[count]);
    }
    return length;
}

INLINE void write_games(form f, const players *p, const random_games *call, cursor *at,
                        size_t count)
{
    uint64_t discs[2][VEC_BYTES]; /* of the first mover, and of the second */
    uint64_t moves[FLIPDROP_MAX_MOVES / 8][VEC_BYTES];
    store_parts(f, p->mover, discs[p->plies % 2]);
    store_parts(f, p->opponent, discs[!(p->plies % 2)]);
    size_t words = p->plies > 8 * USUAL_WORDS ? (p->plies + 7) / 8 : USUAL_WORDS;
    vec length = collect_moves(f, p, moves, call->games || call->results ? words : 0);
    for (size_t i = 0; i < count; i++, advance(call, at)) {
        size_t place = place_of(f, i);
        if (call->games)
            write_moves(&call->games[at->index], (const uint64_t *)moves + place, VEC_BYTES, words);
        write_outcome(call, at->index, start_of(call, at->position), discs[0][place],
                      discs[1][place], number_in_lane(f, &length, i));
    }
}

INLINE void play_groups(form f, const random_games *shared_call, range wanted, unsigned first_game)
{
    const random_games call = *shared_call; /* no store to an output can change a copy */
    const size_t lanes = lanes_of(f), groups = (wanted.count + lanes - 1) / lanes;
    players all[MOST_GROUPS];
    cursor at = cursor_at(&call, wanted.start);
    for (size_t g = 0; g < groups; g++)
        take_places(f, &all[g], &call, &at, smaller(wanted.count - g * lanes, lanes));

    uint64_t state[4];
    open_stream(state, call.seed, call.first + wanted.start);
    ply_fractions fractions = {0};
    uint64_t words[FRACTION_BITS];
    draw_words(state, words);
    deal_fractions(words, first_game, wanted.count, &fractions);
    draw_words(state, words); /* a ply ahead, so that no move waits for them */
    for (size_t ply = 0, playing = groups; playing > 0; ply++) {
        for (size_t g = 0, game = first_game; g < groups; g++, game += lanes)
            if (all[g].plies == ply && is_playing(f, &all[g]))
                begin_ply(f, &all[g], ply, fractions.low + game, fractions.high + game);
            else
                playing -= all[g].plies == ply;
        deal_fractions(words, first_game, wanted.count, &fractions);
        draw_words(state, words);
        for (size_t g = 0; g < groups; g++)
            if (all[g].plies > ply)
                finish_ply(f, &all[g], ply);
    }

    at = cursor_at(&call, wanted.start);
    for (size_t g = 0; g < groups; g++)
        write_games(f, &all[g], &call, &at, smaller(wanted.count - g * lanes, lanes));
}

void play_together(const random_games *call, range wanted)
{
    unsigned first_game = (call->first + wanted.start) % GAMES_PER_STREAM;
    if (LOOKS_UP_QUICKLY && wanted.count >= FEWEST_IN_ROWS)
        play_groups(IN_ROWS, call, wanted, first_game);
    else if (wanted.count >= FEWEST_TOGETHER)
        play_groups(IN_WORDS, call, wanted, first_game);
    else
        for (unsigned i = 0; i < wanted.count; i++)
            play_alone(call, cursor_at(call, wanted.start + i), first_game + i);
}
