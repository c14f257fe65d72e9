/* Fewer moves. */
#include "fuzz/core/shrink.h"
#include "fuzz/games/hooks.h"

#include <stdlib.h>

typedef struct move_list {
    int count;
    move_name names[FLIPDROP_MAX_PLIES];
} move_list;

typedef struct pruner {
    shrinker *shrinker;
    char *start;
    move_list best;
} pruner;

static byte_string encode(const pruner *self, const move_list *moves)
{
    byte_string out = variation_head(self->start);
    for (int i = 0; i < moves->count; i++) {
        put_bytes(&out, (const uint8_t *)moves->names[i].text, strlen(moves->names[i].text));
        put_number(&out, ' ', 1);
    }
    return out;
}

/* Keeps the moves that were really played, up to the fault, if they are no more than `most`. */
static bool try_input(pruner *self, const uint8_t *data, size_t size, int most)
{
    byte_string left = {0};
    bool is_kept = still_fails(self->shrinker, data, size, &left);
    if (is_kept) {
        variation played =
            variation_decode(first_line(self->shrinker->test->operation), left.data, left.size);
        move_list moves = {0};
        for (uint64_t choice; moves.count < FLIPDROP_MAX_PLIES &&
                              take_move(&played, &moves.names[moves.count], &choice);)
            moves.count++;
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

/* The moves after it come up by `stride` places. With a stride of 2, they stay with their player.
 */
static void remove_move(move_list *moves, int at, int stride)
{
    for (; at + stride < moves->count; at += stride)
        moves->names[at] = moves->names[at + stride];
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

/* Many games name a move by where it starts and ends. If a later move starts where this one ends,
 * it is made to start where this one did. */
static bool join_with_later(move_list *moves, int at)
{
    const char *name = moves->names[at].text;
    size_t half = strlen(name) / 2;
    for (int later = at + 2; half > 0 && later < moves->count; later += 2)
        if (strncmp(moves->names[later].text, name + half, half) == 0) {
            memcpy(moves->names[later].text, name, half);
            return true;
        }
    return false;
}

/* Where two players take turns, each must lose a move. */
static bool drop_one_each(pruner *self, int distance)
{
    bool kept = false;
    for (int first = self->best.count - 1; first >= 0 && is_patient(self->shrinker); first--) {
        int second = first + distance;
        if (second >= self->best.count)
            continue;
        move_list moves = self->best;
        join_with_later(&moves, first);
        join_with_later(&moves, second);
        remove_move(&moves, first, 2);
        remove_move(&moves, second, 2);
        moves.count -= 2;
        kept |= try_moves(self, &moves);
    }
    return kept;
}

byte_string shrink_variation(shrinker *whole, const uint8_t *data, size_t size)
{
    pruner self = {.shrinker = whole};
    byte_string shrunk = {0};
    if (try_input(&self, data, size, FLIPDROP_MAX_PLIES)) {
        shrunk = encode(&self, &self.best);
        skip_early_tries(true);
        skip_early_tries(still_fails(whole, shrunk.data, shrunk.size, NULL));
        free(shrunk.data);
        for (bool kept = true; kept;) {
            kept = drop_spans(&self);
            for (int distance = 1; distance < self.best.count; distance += 2)
                kept |= drop_one_each(&self, distance);
        }
        skip_early_tries(false);
        shrunk = encode(&self, &self.best);
    }
    free(self.start);
    return shrunk;
}
