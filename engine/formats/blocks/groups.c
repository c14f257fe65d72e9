#include "formats/blocks/groups.h"

void brackets_end_run(board_reader *self)
{
    if (is_in_run(self))
        boards_end_unbounded(self);
}

/* Calls such as f([1, 2]) and f(g(1, 2)) look like boards of one row. */
static bool is_only_a_call(const board_reader *self)
{
    const bracket_state *state = &self->brackets;
    return self->draft->rows == 1 && !is_code(state, state->owner) &&
           (state->row_opener == '(' || state->groups[state->owner].opener == '(');
}

static void end_unclosed(board_reader *self, flipdrop_place place)
{
    if (!self->draft->open)
        draft_begin(self->draft, 0, place, 0);
    draft_spoil(self->draft, place, "the board is cut short: this bracket is never closed");
    draft_end(self->draft);
}

/* Forgets the groups from depth `first` up to, but not including, `end`. */
static void drop_groups(bracket_state *state, int first, int end)
{
    memmove(&state->groups[first], &state->groups[end],
            (size_t)(state->depth + 1 - end) * sizeof *state->groups);
    state->depth -= end - first;
}

/* A row has closed deeper than the open board's rows. Either it begins the next board,
 * and the open one is ended, or it is a fault within. */
static void settle_deeper_row(board_reader *self)
{
    bracket_state *state = &self->brackets;
    const bracket_group *owner = &state->groups[state->owner];
    const bracket_group *parent = &state->groups[state->depth - 1];
    if (is_in_run(self)) {
        boards_end_unbounded(self);
    } else if (is_only_a_call(self)) {
        self->draft->open = false;
    } else if (parent->place.line > owner->place.line && !is_set(parent->stray)) {
        end_unclosed(self, owner->place);
        drop_groups(state, state->owner, state->depth - 1);
    } else {
        draft_spoil(self->draft, innermost(self)->place, "a row holds a bracket, or lacks its end");
    }
}

static bool begins_board(const board_reader *self, const bracket_group *group)
{
    const bracket_state *state = &self->brackets;
    const bracket_group *parent = group - 1;
    bool is_numeric = self->row.numbers > self->row.others;
    bool is_empty_board = state->depth == 1 && group->opener == '[' && self->row.length == 0;
    if (is_code(state, state->depth - 1))
        return (is_numeric || is_empty_board) && group->starts_line && group->opener != '(';
    if (group->opener == '(')
        return is_numeric && self->row.numbers > 1 && parent->opener != '{';
    return is_numeric || (group->opener == '[' && parent->opener == '[');
}

static void take_row(board_reader *self, const bracket_group *group, const text_line *line)
{
    bracket_state *state = &self->brackets;
    bracket_group *parent = &state->groups[state->depth - 1];
    bool in_code = is_code(state, state->depth - 1);
    if (!self->draft->open && begins_board(self, group)) {
        const bracket_group *first = in_code ? group : parent;
        draft_begin(self->draft, 0, first->place, first->offset);
        state->owner = state->depth - 1;
        state->row_opener = group->opener;
    }
    if (self->draft->open && state->owner == state->depth - 1 &&
        (!in_code || group->starts_line || group->follows_row)) {
        draft_reach(self->draft, offset_at(line, line->at));
        row_append(&self->row, self->draft);
        state->last = TOKEN_ROW;
        state->used_line = line->number;
        return;
    }
    mark_stray(parent, group->place);
    if (in_code && self->row.numbers > 1 && !self->row.others && group->opener != '(') {
        draft_note(self->draft, FLIPDROP_WARNING, group->place,
                   "skipped a list of numbers that is in no board");
        state->used_line = line->number;
    }
}

static void close_board(board_reader *self, const bracket_group *group, const text_line *line)
{
    bracket_state *state = &self->brackets;
    if (is_only_a_call(self)) {
        self->draft->open = false;
        return;
    }
    if (!group->is_code && is_set(group->stray))
        draft_spoil(self->draft, group->stray, "this is in the board, but in none of its rows");
    draft_reach(self->draft, offset_at(line, line->at));
    if (self->draft->record.unreadable)
        state->spoiled_line = line->number;
    draft_end(self->draft);
    state->groups[state->depth - 1].is_code = true;
    state->used_line = line->number;
}

bool group_close(board_reader *self, const text_line *line)
{
    bracket_state *state = &self->brackets;
    const bracket_group *group = innermost(self);
    bool is_subscript = group->opener == '[' && group->follows_name && self->row.length <= 1;
    state->last = TOKEN_OTHER;
    if (group->has_groups) {
        if (self->draft->open && state->owner == state->depth)
            close_board(self, group, line);
        else
            mark_stray(&state->groups[state->depth - 1], group->place);
    } else if (is_subscript) {
        state->last = TOKEN_NAME;
    } else {
        if (self->draft->open && state->owner != state->depth - 1 && begins_board(self, group))
            settle_deeper_row(self);
        if (self->draft->ready)
            return false;
        take_row(self, innermost(self), line);
    }
    state->depth--;
    return true;
}

/* "[[0,0" and then "[[" at the start of a line: a board was cut off in its first row. */
static bool follows_cut_row(board_reader *self, const text_line *line, const char *at)
{
    const bracket_group *group = innermost(self);
    return at == line->start && !line->skipped && at[1] == *at && self->brackets.depth >= 2 &&
           !self->draft->open && !group->has_groups && group->opener == *at &&
           group[-1].offset + 1 == group->offset;
}

static const char *refuse_depth(board_reader *self, const text_line *line, const char *at)
{
    if (!self->draft->open)
        draft_begin(self->draft, 0, self->brackets.groups[1].place, 0);
    draft_spoil(self->draft, place_at(line, at), "brackets nest deeper than the limit of %d",
                MAX_DEPTH);
    draft_end(self->draft);
    self->brackets.depth = 0;
    self->brackets.is_damaged = true;
    self->brackets.used_line = self->brackets.abandoned_line = line->number;
    return line->end;
}

const char *group_open(board_reader *self, const text_line *line, const char *at)
{
    bracket_state *state = &self->brackets;
    if (follows_cut_row(self, line, at)) {
        end_unclosed(self, state->groups[state->depth - 1].place);
        state->depth -= 2;
        return at;
    }
    if (state->depth == MAX_DEPTH)
        return refuse_depth(self, line, at);
    innermost(self)->has_groups = true;
    state->name = (flipdrop_place){0};
    const char *end = self->draft->open ? NULL : read_compact_board(self->draft, line, at);
    if (end) {
        innermost(self)->is_code = true;
        state->last = TOKEN_OTHER;
        state->used_line = line->number;
        return end;
    }
    state->groups[++state->depth] = (bracket_group){.opener = *at,
                                                    .place = place_at(line, at),
                                                    .offset = offset_at(line, at),
                                                    .starts_line = at == state->line_start,
                                                    .follows_name = state->last == TOKEN_NAME,
                                                    .follows_row = state->last == TOKEN_ROW};
    row_begin(&self->row, place_at(line, at));
    state->last = TOKEN_GAP;
    return at + 1;
}

void brackets_finish(board_reader *self)
{
    bracket_state *state = &self->brackets;
    const bracket_group *group = innermost(self);
    if (is_in_run(self) && state->owner == state->depth)
        boards_end_unbounded(self);
    else if (self->draft->open)
        end_unclosed(self, is_in_run(self) ? group->place : state->groups[state->owner].place);
    else if (state->depth > 0 && !group->has_groups && self->row.numbers > self->row.others)
        end_unclosed(self, group->place);
    else if (state->depth > 0 && group->opener == '[' && !state->is_damaged)
        draft_note(self->draft, FLIPDROP_FINDING, group->place, "this bracket is never closed");
    state->depth = 0;
}
