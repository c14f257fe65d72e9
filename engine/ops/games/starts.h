/* The positions that a game starts from: those of a file in the form of the public perft suites,
 *
 *     startpos ;D1 7 ;D2 49 ;D3 343
 *
 * or else just "startpos". */
#ifndef OPS_GAMES_STARTS_H
#define OPS_GAMES_STARTS_H

#include "ops/candidate/line.h"

typedef struct stated_count {
    uint64_t depth, leaves;
} stated_count;

typedef struct start_position {
    const char *text;
    const char *place; /* "FILE:LINE", or NULL */
    stated_count *counts;
    size_t count_count;
} start_position;

typedef struct start_list {
    start_position *starts;
    size_t count; /* at least 1 */
} start_list;

/* The file is read once. Fails if a line cannot be understood. */
const start_list *starts_of(const flipdrop_line *game);

#endif
