/* Spots games that were probably meant for the other size of board. */
#ifndef CLI_SIZE_ADVICE_H
#define CLI_SIZE_ADVICE_H

#include "cli/game_output.h"

/* Puts a warning about the job's first such game in its `advice`. */
void advise_on_size(job *current, const played *set);

#endif
