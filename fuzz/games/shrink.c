/* Fewer moves. */
#include "fuzz/core/shrink.h"
#include "fuzz/games/hooks.h"
#include "fuzz/games/shortcuts.h"

#include <stdlib.h>

/* Searches for a shortcut go on until so many in a row have found none. */
enum { FRUITLESS_SEARCHES = 3 };

typedef struct pruner {
    shrinker *shrinker;
    char *start;
    move_list best;
    uint64_t searches;
} pruner;

static bool needs_tries;

bool last_fault_needs_tries(void)
{
    return needs_tries;
}

static byte_string encode(const pruner *self, const move_list *moves)
{
    byte_string out = variation_head(self->start);
    for (int i = 0; i < moves->count; i++) {
        put_bytes(&out, (const uint8_t *)moves->names[i].text, strlen(moves->names[i].text));
        put_number(&out, ' ', 1);
    }
    return out;
}

static move_list moves_of(variation line)
{
    move_list moves = {0};
    uint64_t choice;
    while (moves.count < FLIPDROP_MAX_PLIES && take_move(&line, &moves.names[moves.count], &choice))
        moves.count++;
    return moves;
}

/* Keeps the moves that were really played, up to the fault, if they are no more than `most`. */
static bool try_input(pruner *self, const uint8_t *data, size_t size, int most)
{
    byte_string left = {0};
    bool is_kept = still_fails(self->shrinker, data, size, &left);
    if (is_kept) {
        variation played =
            variation_decode(first_line(self->shrinker->test->operation), left.data, left.size);
        move_list moves = moves_of(played);
        is_kept = moves.count <= most && !played.is_exact;
        if (is_kept)
            self->best = moves;
        free(self->start);
        self->start = played.start;
    }
    free(left.data);
    return is_kept;
}

static bool try_moves(pruner *self, const move_list *moves)
{
    byte_string input = encode(self, moves);
    bool is_kept = try_input(self, input.data, input.size, self->best.count - 1);
    free(input.data);
    return is_kept;
}

static bool drop_spans(pruner *self)
{
    bool kept = false;
    for (int span = 512; span > 0; span /= 2)
        for (int start = self->best.count - span; start >= 0 && is_patient(self->shrinker);
             start -= span > 4 ? span / 2 : 1) {
            if (start + span > self->best.count)
                continue;
            move_list moves = self->best;
            moves.count -= span;
            memmove(&moves.names[start], &moves.names[start + span],
                    (size_t)(moves.count - start) * sizeof(move_name));
            kept |= try_moves(self, &moves);
        }
    return kept;
}

/* In a child, whose input is a seed and then a variation. */
static void search(const target *test, const uint8_t *data, size_t size)
{
    byte_source in = source_of_bytes(data, size);
    uint64_t seed = take_number(&in, sizeof seed);
    variation line = variation_decode(first_line(test->operation), in.data, in.left);
    move_list moves = moves_of(line);
    try_shortcuts(lockstep_for(test), line.start, &moves, seed);
    free(line.start);
}

static bool find_shortcut(pruner *self)
{
    const target *game = self->shrinker->test;
    target searcher = *game;
    searcher.run = search;
    byte_string line = encode(self, &self->best), input = {0};
    put_number(&input, self->searches++, sizeof self->searches);
    put_bytes(&input, line.data, line.size);
    self->shrinker->test = &searcher;
    bool is_kept = try_input(self, input.data, input.size, self->best.count - 1);
    self->shrinker->test = game;
    free(line.data);
    free(input.data);
    return is_kept;
}

byte_string shrink_variation(shrinker *whole, const uint8_t *data, size_t size)
{
    pruner self = {.shrinker = whole};
    byte_string shrunk = {0};
    needs_tries = false;
    if (try_input(&self, data, size, FLIPDROP_MAX_PLIES)) {
        /* If the fault needs the moves that are tried and undone on the way, no shortcut has it. */
        shrunk = encode(&self, &self.best);
        skip_early_tries(true);
        needs_tries = !still_fails(whole, shrunk.data, shrunk.size, NULL) && is_patient(whole);
        skip_early_tries(!needs_tries);
        free(shrunk.data);
        for (int misses = 0; !needs_tries && misses < FRUITLESS_SEARCHES;)
            misses = find_shortcut(&self) ? 0 : misses + 1;
        while (drop_spans(&self))
            continue;
        skip_early_tries(false);
        shrunk = encode(&self, &self.best);
    }
    free(self.start);
    return shrunk;
}
