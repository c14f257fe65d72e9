/* Spots games that were probably meant for the other size of board. */
#ifndef FORMATS_OTHELLO_SIZE_ADVICE_H
#define FORMATS_OTHELLO_SIZE_ADVICE_H

#include <flipdrop.h>
#include <stdbool.h>

/* Whether the batch has such a game. If so, `advice` is a warning about the first, which
 * ends with `option` and the size. */
bool advise_on_size(const flipdrop_batch *batch, const flipdrop_result *results, const char *option,
                    flipdrop_note *advice);

#endif
