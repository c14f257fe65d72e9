/* Random games, LANES at a time and sliced from start to finish. All lanes are at
 * the same ply: one that must pass, or has finished, places no disc. */
#include "choose.h"
#include "core/random.h"

typedef struct played_games {
    sliced_position turns[2]; /* Black's and White's, in turn the position and its successor */
    sliced_records moves;
    int plies;
    planes *black, *white; /* at the end */
} played_games;

INLINE vec rotate_left(vec words, int bits)
{
    return words << bits | words >> (64 - bits);
}

/* Each word of the vectors runs the stream of 64 games. */
static void open_streams(vec state[4], uint64_t seed, uint64_t first_game)
{
    uint64_t words[4][VEC_WORDS];
    for (uint64_t word = 0; word < VEC_WORDS; word++) {
        uint64_t key = sequence_key(seed, SIZE, (first_game + 64 * word) / 64);
        for (int i = 0; i < 4; i++)
            words[i][word] = key = scramble(key);
    }
    memcpy(state, words, sizeof words);
}

/* xoshiro256++ (Blackman and Vigna), which needs no multiplication. */
INLINE void draw_fraction(vec state[4], vec fraction[FRACTION_BITS])
{
    vec a = state[0], b = state[1], c = state[2], d = state[3];
    for (int i = 0; i < FRACTION_BITS; i++) {
        fraction[i] = rotate_left(a + d, 23) + a;
        vec shifted = b << 17;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = rotate_left(d, 45);
    }
    state[0] = a, state[1] = b, state[2] = c, state[3] = d;
}

INLINE vec has_empty_square(const sliced_position *position)
{
    vec full = ~(vec){0};
    for (int row = 0; row < SIZE; row++)
        for (int square = 8 * row; square < 8 * row + SIZE; square++)
            full &= position->mover.at[square] | position->opponent.at[square];
    return ~full;
}

/* Plays until each lane is full or has not moved for two plies, leaving in each
 * ply's PASS_BIT the lanes that did move. */
static void play_games(played_games *games, vec state[4])
{
    backed_runs runs;
    planes squares;
    games->turns[1] = games->turns[0]; /* clears the planes off the board */

    int ply = 0;
    for (vec playing = ~(vec){0}, moved_before = playing; vec_any(playing); ply++) {
        sliced_position *now = &games->turns[ply % 2], *next = &games->turns[!(ply % 2)];
        vec fraction[FRACTION_BITS], *move = games->moves.of_ply[ply];
        draw_fraction(state, fraction);
        sliced_moves_and_runs(now, &squares, &runs);
        vec moved = move[PASS_BIT] = choose_moves(&squares, fraction, move);
        move[SIDE_BIT] = (vec){0};
        sliced_play(now, &runs, &squares, next);

        playing = moved | moved_before;
        moved_before = moved;
        playing &= has_empty_square(next);
    }
    games->plies = ply;
    sliced_position *end = &games->turns[ply % 2];
    games->black = ply % 2 ? &end->opponent : &end->mover;
    games->white = ply % 2 ? &end->mover : &end->opponent;
}

/* A ply with no move is a pass only if the lane moves again. Returns how many
 * words hold moves. */
static int unslice_moves(sliced_records *moves, int plies)
{
    vec moves_later = {0};
    for (int ply = plies - 1; ply >= 0; ply--) {
        vec moved = moves->of_ply[ply][PASS_BIT];
        moves->of_ply[ply][PASS_BIT] = moves_later & ~moved;
        moves_later |= moved;
    }
    int words = (plies + 7) / 8;
    memset(moves->of_ply[plies], 0, (size_t)(8 * words - plies) * sizeof moves->of_ply[0]);
    for (int word = 0; word < words; word++)
        transpose(&moves->words[word]);
    return words;
}

INLINE void write_game(const played_games *games, int words, size_t lane, const random_games *call,
                       size_t index)
{
    size_t from = index / call->each;
    uint64_t mover = games->black->of_lane[lane], opponent = games->white->of_lane[lane];
    uint8_t side = call->sides ? call->sides[from] : FLIPDROP_BLACK;
    flipdrop_game game = {.black = side ? call->opponent[from] : call->mover[from],
                          .white = side ? call->mover[from] : call->opponent[from],
                          .side = side};
    uint64_t passes_by_byte = 0;
    for (int word = 0; word < words; word++) {
        uint64_t eight_moves = games->moves.words[word].of_lane[lane];
        memcpy(game.moves + 8 * word, &eight_moves, 8);
        passes_by_byte += eight_moves >> PASS_BIT & COLUMN_A;
    }
    uint8_t passes = (uint8_t)(passes_by_byte * COLUMN_A >> 56);
    game.length = (uint8_t)(count_discs((mover | opponent) ^ (game.black | game.white)) + passes);
    if (call->games)
        call->games[index] = game;
    if (call->scores)
        call->scores[index] = (int8_t)(count_discs(mover) - count_discs(opponent));
    if (call->results)
        call->results[index] = (flipdrop_result){.black = side ? opponent : mover,
                                                 .white = side ? mover : opponent,
                                                 .status = FLIPDROP_FINISHED,
                                                 .side = (side + game.length) % 2,
                                                 .played = game.length,
                                                 .passes = passes,
                                                 .plies = game.length};
}

INLINE size_t lane_of(size_t game)
{
    return game % 64 * VEC_WORDS + game / 64;
}

void KERNEL(playout)(const random_games *call, range wanted)
{
    played_games played;
    for (size_t index = wanted.start, end = index + wanted.count; index < end;) {
        size_t game = (call->first + index) % 64, count = smaller(LANES - game, end - index);
        sliced_position *start = &played.turns[0];
        memset(start, 0, sizeof *start);
        for (size_t i = 0; i < count; i++) {
            start->mover.of_lane[lane_of(game + i)] = call->mover[(index + i) / call->each];
            start->opponent.of_lane[lane_of(game + i)] = call->opponent[(index + i) / call->each];
        }
        transpose(&start->mover);
        transpose(&start->opponent);

        vec state[4];
        open_streams(state, call->seed, call->first + index - game);
        play_games(&played, state);
        int words = unslice_moves(&played.moves, played.plies);
        transpose(played.black);
        transpose(played.white);
        for (size_t i = 0; i < count; i++)
            write_game(&played, words, lane_of(game + i), call, index++);
    }
}
