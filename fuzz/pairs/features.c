/* The user's own branches steer the fuzzers. These rewards are for code that has none. */
#include "fuzz/core/features.h"
#include "fuzz/pairs/hooks.h"

enum { NOTED_CASES = 8, NOTED_VALUES = 8, CLASSES = 65 };

void reward_draws(const trial *test, UNUSED const answer *expected)
{
    for (size_t i = 0; i < test->explicit_count && i < NOTED_CASES; i++) {
        drawn_case drawn = DRAWN(&test->distinct)[i];
        for (uint32_t place = 0; !drawn.is_rejected && place < drawn.count && place < NOTED_VALUES;
             place++) {
            uint64_t value = drawn.draws[place].value;
            unsigned class = !drawn.draws[place].bound ? (unsigned)__builtin_popcountll(value)
                             : value < 64              ? (unsigned)value
                                                       : magnitude(value);
            note_feature("draw", place * CLASSES + class);
        }
    }
}

void reward_output(const view *seen)
{
    const shown *each = NULL;
    for (int i = 0; i < NOTED_VALUES && (each = next_shown(seen, each)); i++) {
        uint64_t number = each->form == SHOWN_NUMBER ? (uint64_t)shown_number(each) : 0;
        for (int cell = 0; cell < each->rows * each->columns; cell++)
            number += shown_cell(each, cell / each->columns, cell % each->columns) != 0;
        note_feature("bits shown", (unsigned)(i * CLASSES + __builtin_popcountll(number)));
        note_feature(shown_name(each), number < 256 ? (unsigned)number : 0);
    }
}
