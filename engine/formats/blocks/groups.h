/* What the pairs of brackets in a text of boards stand for.
 *
 * A row is a pair with no other inside, and a board is a pair that holds rows. In code,
 * where a pair holds statements, rows make a board only as a run: one after another from
 * the start of a line. */
#ifndef FORMATS_BLOCKS_GROUPS_H
#define FORMATS_BLOCKS_GROUPS_H

#include "formats/blocks/boards.h"

static inline bool is_set(flipdrop_place place)
{
    return place.line != 0;
}

static inline bracket_group *innermost(board_reader *self)
{
    return &self->brackets.groups[self->brackets.depth];
}

static inline bool is_code(const bracket_state *state, int depth)
{
    return depth == 0 || state->groups[depth].is_code;
}

static inline void mark_stray(bracket_group *group, flipdrop_place place)
{
    if (!is_set(group->stray))
        group->stray = place;
}

static inline bool is_in_run(const board_reader *self)
{
    return self->draft->open && !self->grid.is_open &&
           is_code(&self->brackets, self->brackets.owner);
}

/* Takes the opening bracket at `at`, and returns where to go on: `at` itself if a record
 * must be collected first. */
const char *group_open(board_reader *self, const text_line *line, const char *at);

/* Closes the innermost group, or returns false if a record must be collected first. */
bool group_close(board_reader *self, const text_line *line);

#endif
