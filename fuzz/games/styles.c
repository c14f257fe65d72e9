#include "fuzz/games/styles.h"

#include "core/random.h"

enum { PIECE_SLOTS = 256, FAVOUR_BITS = 8 };

static size_t piece_of(move_name name)
{
    return scramble(name.words[0] & UINT16_MAX) % PIECE_SLOTS;
}

int move_in_style(style *self, const position *here, const bool *barred, randomness *random)
{
    uint16_t moves_of_piece[PIECE_SLOTS] = {0};
    for (int i = 0; self->manner == BY_PIECE && i < here->count; i++)
        moves_of_piece[piece_of(here->names[i])]++;
    int chosen = -1;
    double total = 0;
    for (int i = 0; i < here->count; i++) {
        uint64_t key = name_key(here->names[i]);
        double times = ++self->times_legal[(key >> 32) % NAME_SLOTS];
        double weight = barred && barred[i]        ? 0
                        : self->manner == BY_PIECE ? 1.0 / moves_of_piece[piece_of(here->names[i])]
                        : self->manner == FAVOURITES
                            ? 1 << scramble(key ^ self->taste) % FAVOUR_BITS
                        : self->manner == RARE_MOVES ? 1 / times
                                                     : 1;
        total += weight;
        if ((double)(draw_word(random) >> 11) * 0x1p-53 * total < weight)
            chosen = i;
    }
    return chosen;
}
