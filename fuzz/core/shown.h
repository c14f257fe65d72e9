/* Judges what the user's code shows, and tells people how two views differ. */
#ifndef FUZZ_CORE_SHOWN_H
#define FUZZ_CORE_SHOWN_H

#include "ops/candidate/line.h"
#include "ops/candidate/load.h"
#include "ops/candidate/view.h"

_Noreturn void report_unsound(const view *seen, const flipdrop_line *naive, const char *when);

/* Diverges if an expectation did not hold. A wrong call diverges too, since a junk output may be
 * its cause, unless the side is the naive one of the line `naive`. `when` ends the message. */
static inline void expect_sound(const view *seen, const flipdrop_line *naive, const char *when)
{
    if (*seen->unmet || *seen->misuse)
        report_unsound(seen, naive, when);
}

static inline bool shows_otherwise(const view *expected, const view *actual)
{
    const shown *differing[2];
    return views_differ(expected, actual, differing);
}

/* For views that differ. With `prints_rest`, the details give the values that agree too. */
_Noreturn void report_difference(const view *expected, const view *actual, bool prints_rest,
                                 const char *when);

/* The first few values. Any difference from `actual`, which may be NULL, comes first. */
void print_view(FILE *out, const view *expected, const view *actual);

#endif
