/* Random games, played on the library's random stream so that they are the same games. */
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
    for (int width = FRACTION_BITS / 2; width > 0; width /= 2) {
        uint64_t low_halves = UINT64_MAX / (disc_on(width) + 1);
        for (int i = 0; i < FRACTION_BITS; i = (i + width + 1) & ~width) {
            uint64_t swapped = (words[i] >> width ^ words[i + width]) & low_halves;
            words[i] ^= swapped << width;
            words[i + width] ^= swapped;
        }
    }
}

static unsigned choose_square(const table *self, unsigned lane, uint64_t legal)
{
    unsigned place = lane % FRACTION_BITS;
    unsigned fraction = (uint16_t)(self->fractions[place] >> (lane - place));
    unsigned rank = fraction * (unsigned)__builtin_popcountll(legal) >> FRACTION_BITS;
#ifdef __BMI2__
    legal = _pdep_u64(disc_on(rank), legal);
#else
    for (; rank > 0; rank--)
        legal &= legal - 1;
#endif
    return (unsigned)__builtin_ctzll(legal);
}

static void end_game(table *self, size_t place, int plies)
{
    int lane = self->lanes[place];
    flipdrop_result *result = &self->results[lane];
    self->games[lane].length = result->played = result->plies = (uint8_t)plies;
    result->side = (uint8_t)(plies % 2);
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

static void begin(table *self, int size, uint64_t seed, uint64_t first, size_t count)
{
    uint64_t key = sequence_key(seed, (uint64_t)size, first / LANES);
    for (int i = 0; i < 4; i++)
        self->stream[i] = key = scramble(key);
    self->count = count;
    for (size_t i = 0; i < count; i++) {
        int lane = self->lanes[i] = (int)(first % LANES + i);
        self->mover[i] = start_discs(size, FLIPDROP_BLACK);
        self->opponent[i] = start_discs(size, FLIPDROP_WHITE);
        self->games[lane] = (flipdrop_game){.black = self->mover[i], .white = self->opponent[i]};
        self->results[lane] = (flipdrop_result){.status = FLIPDROP_FINISHED};
    }
}

flipdrop_error flipdrop_derive_playout(void *context, const batch *in, answer *out)
{
    flipdrop_game *games = out->values[0];
    flipdrop_result *results = out->values[1];
    table self;
    for (size_t at = 0, lanes; at < in->count; at += lanes) {
        size_t first_lane = (in->first + at) % LANES;
        lanes = at_most(LANES - first_lane, in->count - at);
        begin(&self, size_of(in), in->seed, in->first + at, lanes);
        for (int ply = 0; self.count > 0; ply++)
            play_ply(context, &self, ply);
        if (games)
            memcpy(games + at, self.games + first_lane, lanes * sizeof *games);
        if (results)
            memcpy(results + at, self.results + first_lane, lanes * sizeof *results);
    }
    return FLIPDROP_OK;
}
