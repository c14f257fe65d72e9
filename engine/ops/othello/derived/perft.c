/* Depth first over groups of positions. The last ply is counted, not played. */
#include "ops/othello/derived/derived.h"

/* A group is visited once it has GROUP positions, so there is room for a parent's worth more. */
enum { GROUP = 192, ROOM = GROUP + 64 };

typedef struct group {
    uint64_t mover[ROOM], opponent[ROOM], legal[ROOM];
    size_t count;
} group;

typedef struct search {
    const game_rules *rules;
    flipdrop_convention convention;
} search;

static uint64_t leaves_below(const search *self, const group *parents, int depth);

static uint64_t visit(const search *self, group *positions, int depth)
{
    ask_moves(self->rules, positions->mover, positions->opponent, positions->legal,
              positions->count);
    return leaves_below(self, positions, depth);
}

/* `children` holds each child's parent, until the move is played here. */
static uint64_t play_and_visit(const search *self, group *children, const uint8_t *squares,
                               size_t count, int depth)
{
    uint64_t *flips = children->legal;
    ask_flips(self->rules, children->mover, children->opponent, squares, flips, count);
    for (size_t i = 0; i < count; i++)
        hand_over(&children->mover[i], &children->opponent[i], disc_on(squares[i]), flips[i]);
    children->count = count;
    return visit(self, children, depth);
}

static uint64_t leaves_after_moves(const search *self, const group *parents, int depth)
{
    group children;
    uint8_t squares[ROOM];
    uint64_t leaves = 0;
    size_t count = 0;
    for (size_t i = 0; i < parents->count; i++) {
        for (uint64_t legal = parents->legal[i]; legal; legal &= legal - 1, count++) {
            children.mover[count] = parents->mover[i];
            children.opponent[count] = parents->opponent[i];
            squares[count] = (uint8_t)__builtin_ctzll(legal);
        }
        if (count >= GROUP || (count > 0 && i + 1 == parents->count)) {
            leaves += play_and_visit(self, &children, squares, count, depth - 1);
            count = 0;
        }
    }
    return leaves;
}

/* Those of parents with no move, which pass or are finished. */
static uint64_t leaves_after_passes(const search *self, const group *parents, int depth)
{
    group passed;
    uint64_t finished = 0;
    passed.count = 0;
    for (size_t i = 0; i < parents->count; i++) {
        if (parents->legal[i])
            continue;
        size_t next = passed.count;
        passed.mover[next] = parents->opponent[i];
        passed.opponent[next] = parents->mover[i];
        passed.legal[next] = ask_moves_once(self->rules, passed.mover[next], passed.opponent[next]);
        if (passed.legal[next])
            passed.count++;
        else
            finished++;
    }
    int plies = self->convention == FLIPDROP_PERFT_FREE_PASS ? 0 : 1;
    return (self->convention == FLIPDROP_PERFT_EDAX ? 0 : finished) +
           leaves_below(self, &passed, depth - plies);
}

static uint64_t leaves_below(const search *self, const group *parents, int depth)
{
    if (depth == 0)
        return parents->count;
    uint64_t moves = 0, stuck = 0;
    for (size_t i = 0; i < parents->count; i++) {
        moves += (uint64_t)__builtin_popcountll(parents->legal[i]);
        stuck += !parents->legal[i];
    }
    return (depth == 1 ? moves : leaves_after_moves(self, parents, depth)) +
           (stuck ? leaves_after_passes(self, parents, depth) : 0);
}

flipdrop_error flipdrop_derive_perft(void *context, const batch *in, answer *out)
{
    search self = {context, (flipdrop_convention)in->options[CONVENTION]};
    group roots;
    uint64_t *leaves = out->values[0];
    *leaves = 0;
    for (size_t at = 0; at < in->count; at += GROUP) {
        roots.count = at_most(GROUP, in->count - at);
        for (size_t i = 0; i < roots.count; i++) {
            roots.mover[i] = MOVERS(in)[at + i];
            roots.opponent[i] = OPPONENTS(in)[at + i];
            if (!is_position(size_of(in), roots.mover[i], roots.opponent[i]))
                return FLIPDROP_ERROR_ARGUMENT;
        }
        *leaves += visit(&self, &roots, (int)in->options[DEPTH]);
    }
    return FLIPDROP_OK;
}
