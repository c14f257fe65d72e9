#include "fuzz/core/features.h"

static void (*mark_slot)(uint32_t slot);

void listen_to_features(void (*mark)(uint32_t slot))
{
    mark_slot = mark;
}

bool is_fuzzing(void)
{
    return mark_slot != NULL;
}

void note_feature(const char *name, unsigned value)
{
    if (!mark_slot)
        return;
    uint32_t hash = 0;
    for (; *name; name++)
        hash = (hash + (uint8_t)*name) * 0x9e3779b1;
    /* The values of one feature take slots in a row, so that they never collide. */
    mark_slot(((hash >> 16) + value) % FEATURE_SLOTS);
}

void note_trial(const case_kind *kind, const trial *test, const answer *expected)
{
    enum { WIDEST_VECTOR = 8 }; /* in cases */
    if (!mark_slot)
        return;
    size_t length = test->input.count, end = test->lane + test->explicit_count;
    note_feature("tail", (unsigned)(length % WIDEST_VECTOR));
    note_feature("lane", (unsigned)(end % WIDEST_VECTOR) * 2 + (end == length));
    kind->reward(test, expected);
}
