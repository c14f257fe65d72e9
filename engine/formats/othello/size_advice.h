/* Spots games that were probably meant for the other size of board. */
#ifndef FORMATS_OTHELLO_SIZE_ADVICE_H
#define FORMATS_OTHELLO_SIZE_ADVICE_H

#include <flipdrop.h>
#include <stdbool.h>

/* Replays 6x6 games. Readers know no rules, so the caller lends them. */
typedef void replay_6x6(const void *rules, const flipdrop_game *games, flipdrop_result *results,
                        size_t count);

/* Whether the batch has such a game. If so, `advice` is a warning about the first. */
bool advise_on_size(const flipdrop_batch *batch, const flipdrop_result *results, replay_6x6 *replay,
                    const void *rules, flipdrop_note *advice);

#endif
