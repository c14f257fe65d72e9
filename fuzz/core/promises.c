#include "fuzz/core/promises.h"

#include "fuzz/core/batches.h"
#include "program/program.h"

#include <stdlib.h>

#define LEFT_OUT SIZE_MAX

/* Where each case will be among those that stay. */
static size_t *new_places(const batch *cases)
{
    size_t *places = allocate(cases->count + 1, sizeof *places), kept = 0;
    for (size_t i = 0; i < cases->count; i++)
        places[i] = can_keep_promises(cases, i) ? kept++ : LEFT_OUT;
    return places;
}

trial trial_within_promises(const trial *test)
{
    if (!test->origins)
        return (trial){.input = within_promises(&test->input)};
    trial kept = {.distinct = within_promises(&test->distinct),
                  .origins = allocate(test->input.count + 1, sizeof *kept.origins)};
    size_t *places = new_places(&test->distinct), count = 0;
    for (size_t i = 0; i < test->input.count; i++) {
        size_t *place = &places[test->origins[i]];
        if (*place != LEFT_OUT)
            kept.origins[count++] = *place;
        /* A solver takes one board at a time. Thousands of copies would test nothing more,
         * and make a slow one seem to hang. */
        if (test->input.boards)
            *place = LEFT_OUT;
    }
    free(places);

    kept.input = batch_like(&test->input, count);
    for (size_t i = 0; i < count; i++)
        copy_case(&kept.input, i, &kept.distinct, kept.origins[i]);
    return kept;
}
