/* The totals of `--output summary`. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include <flipdrop.h>
#include <stdbool.h>

typedef struct summary {
    uint64_t statuses[FLIPDROP_INVALID + 1];
    uint64_t black_wins, white_wins;
    uint64_t passes, games_with_passes;
    uint64_t scores, checked_scores, wrong_scores;
} summary;

static inline const char *status_name(flipdrop_status status)
{
    static const char *const names[] = {"finished", "unfinished", "illegal", "invalid"};
    return names[status];
}

/* Black's discs minus White's. */
static inline int lead_of(const flipdrop_result *result)
{
    return __builtin_popcountll(result->black) - __builtin_popcountll(result->white);
}

/* Whether a game is finished, and its record has a score that the board does not bear out. */
bool score_disagrees(const flipdrop_record *record, int size, const flipdrop_result *result);

/* `records` is NULL for games that were not read from a file. */
void summary_count(summary *self, int size, const flipdrop_result *results,
                   const flipdrop_record *records, size_t count);
void summary_add(summary *self, const summary *other);
void summary_print(const summary *self);

#endif
