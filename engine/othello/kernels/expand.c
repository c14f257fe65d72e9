/* From one ply of a perft tree to the next. */
#include "bitboards.h"
#include "lone.h"

/* Lists a parent once for each of its moves, to be played later a vector at a time. */
INLINE size_t list_children(brood *room, size_t count, uint64_t mover, uint64_t opponent,
                            uint64_t weight, uint64_t legal)
{
    do {
        room->mover[count] = mover;
        room->opponent[count] = opponent;
        room->weight[count] = weight;
        room->square[count++] = (uint8_t)(legal ? __builtin_ctzll(legal) : FLIPDROP_PASS);
        legal &= legal - 1;
    } while (legal);
    return count;
}

static size_t list_children_of_stuck(brood *room, size_t count, nodes parent,
                                     flipdrop_convention convention, leaf_total *total)
{
    uint64_t mover = *parent.mover, opponent = *parent.opponent, weight = *parent.weight;
    uint64_t replies = one_legal_moves(opponent, mover);
    if (!replies) {
        add_leaves(total, weight, convention != FLIPDROP_PERFT_EDAX);
        return count;
    }
    if (convention == FLIPDROP_PERFT_FREE_PASS)
        return list_children(room, count, opponent, mover, weight, replies);
    return list_children(room, count, mover, opponent, weight, 0);
}

INLINE void play_listed(brood *room, size_t at, size_t width)
{
    vec mover = vec_load(room->mover + at, width), opponent = vec_load(room->opponent + at, width);
    vec move = vec_load_bytes(room->square + at, width);
    vec flips = flips_at(mover, opponent, move);
    vec_store(room->mover + at, opponent ^ flips, width);
    vec_store(room->opponent + at, mover | flips | disc_of(move), width);
}

nodes KERNEL(expand)(nodes *parents, brood *room, flipdrop_convention convention, leaf_total *total)
{
    nodes left = *parents;
    size_t count = 0;
    while (left.count > 0 && count < BROOD_ENOUGH) {
        uint64_t legal[8];
        size_t taken = smaller(left.count, 8);
        KERNEL(moves)(left.mover, left.opponent, legal, taken);
        for (size_t i = 0; i < taken; i++)
            count = legal[i] ? list_children(room, count, left.mover[i], left.opponent[i],
                                             left.weight[i], legal[i])
                             : list_children_of_stuck(room, count, nodes_from(left, i, 1),
                                                      convention, total);
        left = nodes_from(left, taken, left.count - taken);
    }
    *parents = left;
    FOR_EACH_VECTOR(count, play_listed(room, at, width));
    return (nodes){room->mover, room->opponent, room->weight, count};
}
