#include "playout.h"

#include "sliced.h"

void KERNEL(playout)(const random_games *call, range wanted)
{
    while (wanted.count > 0) {
        size_t skipped = (call->first + wanted.start) % GAMES_PER_STREAM;
        range part = {wanted.start, smaller(wanted.count, LANES - skipped)};
        if (part.count >= FEWEST_PLAYED_SLICED) {
            play_sliced(call, part);
        } else {
            part.count = smaller(part.count, GAMES_PER_STREAM - skipped);
            play_together(call, part);
        }
        wanted = (range){wanted.start + part.count, wanted.count - part.count};
    }
}
