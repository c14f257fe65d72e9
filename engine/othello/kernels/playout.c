#include "playout.h"

#include "sliced.h"

/* Slicing costs the same for one game as for LANES, so fewer than this go as bitboards. It gains
 * sooner on 6x6, which has fewer planes but needs as wide a bitboard. */
enum { FEWEST_SLICED_8X8 = VEC_WORDS == 8 ? 136 : VEC_WORDS == 4 ? 80 : 14 };
enum { FEWEST_SLICED = SIZE == 8 ? FEWEST_SLICED_8X8 : FEWEST_SLICED_8X8 * 5 / 8 };

void KERNEL(playout)(const random_games *call, range wanted)
{
    while (wanted.count > 0) {
        size_t skipped = (call->first + wanted.start) % GAMES_PER_STREAM;
        range part = {wanted.start, smaller(wanted.count, LANES - skipped)};
        if (part.count >= FEWEST_SLICED) {
            play_sliced(call, part);
        } else {
            part.count = smaller(part.count, GAMES_PER_STREAM - skipped);
            play_on_bitboards(call, part);
        }
        wanted = (range){wanted.start + part.count, wanted.count - part.count};
    }
}
