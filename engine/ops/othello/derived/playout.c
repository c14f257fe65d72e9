/* Playouts and rollouts, played on the library's random stream so that they are the same games. */
#include "core/random.h"
#include "ops/othello/derived/derived.h"

#include <string.h>

#ifdef __BMI2__
#include <immintrin.h>
#endif

enum { FRACTION_BITS = 16 };

/* The games of one stream that are not yet over. A game that ends gives up its place. */
typedef struct table {
    uint64_t mover[LANES], opponent[LANES], legal[LANES];
    int lanes[LANES];
    size_t count;
    uint64_t stream[4];
    uint64_t fractions[FRACTION_BITS];
    flipdrop_game games[LANES]; /* by lane, like the results */
    flipdrop_result results[LANES];
} table;

static uint64_t rotated(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

/* xoshiro256++ (Blackman and Vigna). */
static uint64_t next_word(uint64_t state[4])
{
    uint64_t word = rotated(state[0] + state[3], 23) + state[0], shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotated(state[3], 45);
    return word;
}

/* A lane's fraction has one bit in each word. Transposing the words as four blocks of
 * 16 by 16 bits brings each fraction's bits together. */
static void draw_fractions(table *self)
{
    uint64_t *words = self->fractions;
    for (int i = 0; i < FRACTION_BITS; i++)
        words[i] = next_word(self->stream);
    uint64_t low_halves = 0x00ff00ff00ff00ff;
    for (int width = FRACTION_BITS / 2; width > 0; width /= 2, low_halves ^= low_halves << width) {
        for (int i = 0; i < FRACTION_BITS; i = (i + width + 1) & ~width) {
            uint64_t swapped = (words[i] >> width ^ words[i + width]) & low_halves;
            words[i] ^= swapped << width;
            words[i + width] ^= swapped;
        }
    }
}

#ifdef __BMI2__
static unsigned square_at_fraction(uint64_t legal, unsigned fraction)
{
    unsigned rank = fraction * (unsigned)__builtin_popcountll(legal) >> FRACTION_BITS;
    return (unsigned)__builtin_ctzll(_pdep_u64(disc_on(rank), legal));
}
#else
#define EACH_BYTE UINT64_C(0x0101010101010101)

/* The first byte of `totals` that is above `rank`. Only those keep the top bit that they are lent.
 */
static unsigned first_above(uint64_t totals, unsigned rank)
{
    uint64_t tops = 0x80 * EACH_BYTE;
    return (unsigned)__builtin_ctzll(((totals | tops) - (rank + 1) * EACH_BYTE) & tops) / 8;
}

/* Finds the row and then the column by running totals, since a loop's end would be mispredicted. */
static unsigned square_at_fraction(uint64_t legal, unsigned fraction)
{
    uint64_t pairs = legal - (legal >> 1 & 0x55 * EACH_BYTE);
    uint64_t fours = (pairs & 0x33 * EACH_BYTE) + (pairs >> 2 & 0x33 * EACH_BYTE);
    uint64_t to_row = ((fours + (fours >> 4)) & 0x0f * EACH_BYTE) * EACH_BYTE;
    unsigned rank = fraction * (unsigned)(to_row >> 56) >> FRACTION_BITS;
    unsigned row = first_above(to_row, rank), before = (uint8_t)(to_row << 8 >> 8 * row);

    uint64_t own_bits = (uint8_t)(legal >> 8 * row) * EACH_BYTE & 0x8040201008040201;
    uint64_t to_column = ((own_bits + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE) * EACH_BYTE;
    return 8 * row + first_above(to_column, rank - before);
}
#endif

static unsigned choose_square(const table *self, unsigned lane, uint64_t legal)
{
    unsigned place = lane % FRACTION_BITS;
    return square_at_fraction(legal, (uint16_t)(self->fractions[place] >> (lane - place)));
}

static void end_game(table *self, size_t place, int plies)
{
    int lane = self->lanes[place];
    flipdrop_result *result = &self->results[lane];
    self->games[lane].length = result->played = result->plies = (uint8_t)plies;
    result->side = (uint8_t)((self->games[lane].side + plies) % 2);
    record_discs(result, self->mover[place], self->opponent[place]);

    size_t last = --self->count;
    self->mover[place] = self->mover[last];
    self->opponent[place] = self->opponent[last];
    self->legal[place] = self->legal[last];
    self->lanes[place] = self->lanes[last];
}

static void pass_or_end(const game_rules *rules, table *self, size_t place, int ply)
{
    int lane = self->lanes[place];
    uint8_t *moves = self->games[lane].moves;
    /* Only a candidate that contradicts itself passes twice, and it might never stop. */
    bool just_passed = ply > 0 && moves[ply - 1] == FLIPDROP_PASS;
    if (just_passed || !ask_moves_once(rules, self->opponent[place], self->mover[place])) {
        end_game(self, place, ply);
        return;
    }
    moves[ply] = FLIPDROP_PASS;
    self->results[lane].passes++;
    hand_over(&self->mover[place], &self->opponent[place], 0, 0);
}

static void play_ply(const game_rules *rules, table *self, int ply)
{
    draw_fractions(self);
    ask_moves(rules, self->mover, self->opponent, self->legal, self->count);
    for (size_t i = self->count; i-- > 0;)
        if (!self->legal[i])
            pass_or_end(rules, self, i, ply);

    move_list list;
    size_t listed = 0;
    for (size_t i = 0, count = self->count; i < count; i++) {
        if (!self->legal[i])
            continue;
        unsigned square = choose_square(self, (unsigned)self->lanes[i], self->legal[i]);
        list_move(&list, listed++, i, self->mover[i], self->opponent[i], square);
        self->games[self->lanes[i]].moves[ply] = (uint8_t)square;
    }
    find_listed_flips(rules, &list, listed);
    for (size_t i = 0; i < listed; i++)
        hand_over(&self->mover[list.lanes[i]], &self->opponent[list.lanes[i]],
                  disc_on(list.squares[i]), list.flips[i]);
}

/* A call of any of the three operations. `sides` and any output may be NULL. */
typedef struct request {
    const uint64_t *mover, *opponent;
    const uint8_t *sides;
    size_t positions, each;
    flipdrop_game *games;
    flipdrop_result *results;
    int8_t *scores;
} request;

/* Seats `count` of the games, from `start` on. They share a stream. */
static void begin(table *self, const batch *in, const request *wanted, size_t start, size_t count)
{
    uint64_t first = in->first + start;
    uint64_t key = sequence_key(in->seed, (uint64_t)size_of(in), first / LANES);
    for (int i = 0; i < 4; i++)
        self->stream[i] = key = scramble(key);
    self->count = count;
    for (size_t i = 0; i < count; i++) {
        size_t position = (start + i) / wanted->each;
        int lane = self->lanes[i] = (int)(first % LANES + i);
        uint8_t side = wanted->sides ? wanted->sides[position] : FLIPDROP_BLACK;
        uint64_t mover = self->mover[i] = wanted->mover[position];
        uint64_t opponent = self->opponent[i] = wanted->opponent[position];
        self->games[lane] =
            (flipdrop_game){side ? opponent : mover, side ? mover : opponent, .side = side};
        self->results[lane] = (flipdrop_result){.status = FLIPDROP_FINISHED};
    }
}

static flipdrop_error roll_out(const game_rules *rules, const batch *in, request wanted)
{
    for (size_t i = 0; i < wanted.positions; i++)
        if (!is_position(size_of(in), wanted.mover[i], wanted.opponent[i]) ||
            (wanted.sides && wanted.sides[i] > FLIPDROP_WHITE))
            return FLIPDROP_ERROR_ARGUMENT;

    table self;
    for (size_t at = 0, lanes, count = wanted.positions * wanted.each; at < count; at += lanes) {
        size_t first_lane = (in->first + at) % LANES;
        lanes = at_most(LANES - first_lane, count - at);
        begin(&self, in, &wanted, at, lanes);
        for (int ply = 0; self.count > 0; ply++)
            play_ply(rules, &self, ply);

        const flipdrop_result *ends = self.results + first_lane;
        if (wanted.games)
            memcpy(wanted.games + at, self.games + first_lane, lanes * sizeof *self.games);
        if (wanted.results)
            memcpy(wanted.results + at, ends, lanes * sizeof *ends);
        for (size_t i = 0; wanted.scores && i < lanes; i++) /* with no sides, Black moved first */
            wanted.scores[at + i] =
                (int8_t)(__builtin_popcountll(ends[i].black) - __builtin_popcountll(ends[i].white));
    }
    return FLIPDROP_OK;
}

flipdrop_error flipdrop_derive_playout(void *context, const batch *in, answer *out)
{
    uint64_t black = start_discs(size_of(in), FLIPDROP_BLACK);
    uint64_t white = start_discs(size_of(in), FLIPDROP_WHITE);
    return roll_out(context, in,
                    (request){&black, &white, NULL, 1, in->count, .games = out->values[0],
                              .results = out->values[1]});
}

flipdrop_error flipdrop_derive_rollout_scores(void *context, const batch *in, answer *out)
{
    return roll_out(context, in,
                    (request){MOVERS(in), OPPONENTS(in), NULL, in->count, in->options[EACH],
                              .scores = out->values[0]});
}

flipdrop_error flipdrop_derive_rollout_games(void *context, const batch *in, answer *out)
{
    return roll_out(context, in,
                    (request){MOVERS(in), OPPONENTS(in), SIDES(in), in->count, in->options[EACH],
                              .games = out->values[0], .results = out->values[1]});
}
