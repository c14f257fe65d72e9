/* A few random games, one in each word of a vector, or one alone. */
#include "lone.h"
#include "playout.h"

enum { MOST_GAMES = GAMES_PER_STREAM, FRACTION_MASK = (1 << FRACTION_BITS) - 1 };
#define ALL_PASS (FLIPDROP_PASS * COLUMN_A >> (64 - 8 * VEC_WORDS))
#define LOW_BIT_OF_EACH (UINT64_MAX / FRACTION_MASK) /* of four fractions in a word */

INLINE unsigned choose_move(uint64_t legal, uint64_t fraction)
{
    return nth_square(legal, (unsigned)fraction * (unsigned)count_discs(legal) >> FRACTION_BITS);
}

/* Finished games have gone on passing, which is not written. */
INLINE void write_game(const random_games *call, cursor at, const uint64_t discs[2],
                       const uint8_t *moves, int length)
{
    while (length > 0 && moves[length - 1] == FLIPDROP_PASS)
        length--;
    if (call->games) {
        clear_moves(&call->games[at.index]);
        memcpy(call->games[at.index].moves, moves, (size_t)length);
    }
    write_outcome(call, at, discs[0], discs[1], (uint8_t)length);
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
    write_game(call, at, discs, moves, length);
}

/* `of[n]` has those of the games n, n + 16, n + 32 and n + 48, since one mask picks the bits of
 * all four from a word of the stream. */
typedef struct ply_fractions {
    uint16_t of[FRACTION_BITS][4];
} ply_fractions;

INLINE void draw_fractions(uint64_t state[4], unsigned first_game, size_t count,
                           ply_fractions *fractions)
{
    uint64_t words[FRACTION_BITS];
    UNROLL
    for (int i = 0; i < FRACTION_BITS; i++)
        DRAW_WORD(state, words[i]);
    for (size_t n = 0; n < smaller(count, FRACTION_BITS); n += VEC_WORDS) {
        vec games = (vec_word_numbers() + first_game + n) & 63, gathered = {0};
        UNROLL
        for (int i = FRACTION_BITS - 1; i >= 0; i--)
            gathered = (gathered + gathered) | (vec_splat(words[i]) >> games & LOW_BIT_OF_EACH);
        memcpy(fractions->of[n], &gathered, sizeof gathered);
    }
}

typedef struct games_in_play {
    uint64_t discs[2][MOST_GAMES]; /* of the first mover, and of the second */
    uint64_t legal[MOST_GAMES];
    int plies[MOST_GAMES]; /* at the first game of each vector: up to its last move */
    uint8_t moves[MOST_GAMES][FLIPDROP_MAX_MOVES];
} games_in_play;

/* Returns them as bytes. */
INLINE uint64_t choose_moves(games_in_play *games, size_t at, const ply_fractions *fractions,
                             int ply)
{
    uint64_t moves = 0;
    UNROLL
    for (size_t i = 0; i < VEC_WORDS; i++) {
        uint16_t fraction = (fractions->of + at % FRACTION_BITS)[i][at / FRACTION_BITS];
        uint64_t move = choose_move(games->legal[at + i], fraction);
        games->moves[at + i][ply] = (uint8_t)move;
        moves |= move << 8 * i;
    }
    return moves;
}

/* Plays the moves of `side`, and finds the replies. */
INLINE void play_vector(games_in_play *games, size_t at, uint64_t moves, int side)
{
    vec mover = vec_load(games->discs[side] + at, VEC_WORDS);
    vec opponent = vec_load(games->discs[!side] + at, VEC_WORDS);
    vec move = vec_widen((const uint8_t *)&moves), flips = flips_at(mover, opponent, move);
    mover |= flips | disc_of(move);
    opponent ^= flips;
    vec_store(games->discs[side] + at, mover, VEC_WORDS);
    vec_store(games->discs[!side] + at, opponent, VEC_WORDS);
    vec_store(games->legal + at, legal_moves(opponent, mover), VEC_WORDS);
}

static void play_together(const random_games *call, range wanted, unsigned first_game)
{
    uint64_t state[4];
    open_stream(state, call->seed, call->first + wanted.start);
    games_in_play games;
    memset(&games, 0, offsetof(games_in_play, moves));
    cursor at = cursor_at(call, wanted.start);
    for (size_t i = 0; i < wanted.count; i++, advance(call, &at)) {
        games.discs[0][i] = call->mover[at.position];
        games.discs[1][i] = call->opponent[at.position];
    }
    KERNEL(moves)(games.discs[0], games.discs[1], games.legal, wanted.count);

    int longest = 0;
    for (int ply = 0; ply < longest + 2; ply++) {
        ply_fractions fractions;
        draw_fractions(state, first_game, wanted.count, &fractions);
        for (size_t i = 0; i < wanted.count; i += VEC_WORDS) {
            if (games.plies[i] + 2 <= ply)
                continue;
            uint64_t moves = choose_moves(&games, i, &fractions, ply);
            if (moves != ALL_PASS)
                longest = games.plies[i] = ply + 1;
            play_vector(&games, i, moves, ply % 2);
        }
    }

    at = cursor_at(call, wanted.start);
    for (size_t i = 0; i < wanted.count; i++, advance(call, &at))
        write_game(call, at, (uint64_t[]){games.discs[0][i], games.discs[1][i]}, games.moves[i],
                   games.plies[i - i % VEC_WORDS]);
}

void play_on_bitboards(const random_games *call, range wanted)
{
    unsigned first_game = (call->first + wanted.start) % GAMES_PER_STREAM;
    if (wanted.count >= FEWEST_TOGETHER)
        play_together(call, wanted, first_game);
    else
        for (unsigned i = 0; i < wanted.count; i++)
            play_alone(call, cursor_at(call, wanted.start + i), first_game + i);
}
