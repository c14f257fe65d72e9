/* Boards in brackets, amid any source code.
 *
 * A row is a pair of brackets with no other inside, and a board is a pair that holds
 * rows. In code, where a pair holds statements, rows make a board only as a run: one
 * after another from the start of a line. */
#include "formats/boards.h"

#define OPENERS "[{("
#define CLOSERS "]})"
#define BLANKS " \t\"'`\\"

static bool is_set(flipdrop_place place)
{
    return place.line != 0;
}

static bracket_group *innermost(board_reader *self)
{
    return &self->brackets.groups[self->brackets.depth];
}

static bool is_code(const bracket_state *state, int depth)
{
    return depth == 0 || state->groups[depth].is_code;
}

static void mark_stray(bracket_group *group, flipdrop_place place)
{
    if (!is_set(group->stray))
        group->stray = place;
}

static bool is_in_run(const board_reader *self)
{
    return self->draft->open && !self->grid.is_open &&
           is_code(&self->brackets, self->brackets.owner);
}

void brackets_end_run(board_reader *self)
{
    if (is_in_run(self))
        draft_end(self->draft);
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
        draft_end(self->draft);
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
    if (is_code(state, state->depth - 1))
        return is_numeric && group->starts_line && group->opener != '(';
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

/* Returns false to see the bracket again, after a record has been collected. */
static bool close_group(board_reader *self, const text_line *line)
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

static const char *read_opener(board_reader *self, const text_line *line, const char *at)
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

/* A word may stand before a row, as "new int[]" does, but not in the place of one. */
static void settle_name(board_reader *self)
{
    if (is_set(self->brackets.name))
        mark_stray(innermost(self), self->brackets.name);
    self->brackets.name = (flipdrop_place){0};
}

static bool is_statement_mark(const char *at)
{
    return *at == ';' || *at == '=' || (*at == ':' && at[1] != ':' && at[-1] != ':');
}

static const char *read_word(board_reader *self, const text_line *line, const char *at)
{
    bracket_state *state = &self->brackets;
    const char *end = at + 1;
    while (is_digit(*end) ||
           (!is_one_of(*end, "\n," BLANKS OPENERS CLOSERS) && !is_statement_mark(end)))
        end++;
    if (at == state->line_start && is_in_run(self) && state->owner == state->depth) {
        draft_end(self->draft);
        return at;
    }
    if (row_add_word(&self->row, line, at, end)) {
        mark_stray(innermost(self), place_at(line, at));
        state->last = TOKEN_OTHER;
    } else {
        if (!is_set(state->name))
            state->name = place_at(line, at);
        /* Rust's vec![0] is a row, where cells[0] is a subscript. */
        state->last = end[-1] == '!' ? TOKEN_OTHER : TOKEN_NAME;
    }
    return end;
}

static const char *read_closer(board_reader *self, const text_line *line, const char *at)
{
    bracket_state *state = &self->brackets;
    settle_name(self);
    if (state->depth > 0 && innermost(self)->opener == OPENERS[strchr(CLOSERS, *at) - CLOSERS])
        return at + close_group(self, line);
    if (state->depth > 0) {
        row_spoil(&self->row, line, at, at + 1, "does not match the bracket that is open");
        mark_stray(innermost(self), place_at(line, at));
    } else if (is_in_run(self)) {
        draft_spoil(self->draft, place_at(line, at), "this bracket closes nothing");
    } else if (*at != ')' && !state->is_damaged) {
        draft_note(self->draft, FLIPDROP_FINDING, place_at(line, at),
                   "this bracket closes nothing");
        state->used_line = line->number;
    }
    return at + 1;
}

static const char *read_separator(board_reader *self, const text_line *line, const char *at)
{
    bracket_state *state = &self->brackets;
    bool owns_board = self->draft->open && state->owner == state->depth;
    settle_name(self);
    if (*at != ',')
        row_spoil(&self->row, line, at, at + 1, "does not belong in a row");
    else if (state->last == TOKEN_GAP)
        row_spoil(&self->row, line, at, at + 1, "follows no cell");
    if (*at != ',' && !owns_board)
        innermost(self)->is_code = true;
    if (state->last != TOKEN_ROW || *at == '=' || *at == ':')
        state->last = TOKEN_GAP;
    return at + 1;
}

static const char *read_token(board_reader *self, const text_line *line, const char *at)
{
    if (is_digit(*at))
        return read_word(self, line, at);
    if (*at == ',' || is_statement_mark(at))
        return read_separator(self, line, at);
    if (is_one_of(*at, OPENERS))
        return read_opener(self, line, at);
    return is_one_of(*at, CLOSERS) ? read_closer(self, line, at) : read_word(self, line, at);
}

/* A bad board may have lost a closing bracket, which must not hold the next lines open. */
static void end_line(board_reader *self, const text_line *line)
{
    bracket_state *state = &self->brackets;
    if (state->spoiled_line != line->number || self->draft->open || line->cut)
        return;
    while (state->depth > 0 && innermost(self)->place.line == line->number) {
        state->depth--;
        state->is_damaged = true;
    }
}

bool brackets_read(board_reader *self, text_line *line)
{
    bracket_state *state = &self->brackets;
    if (line->at == line->start)
        state->line_start = line->skipped ? NULL : skip_any(line->start, "," BLANKS);
    while (state->abandoned_line != line->number &&
           *(line->at = skip_any(line->at, BLANKS)) != '\n') {
        if (draft_is_due(self->draft))
            return false;
        line->at = read_token(self, line, line->at);
    }
    end_line(self, line);
    return true;
}

void brackets_finish(board_reader *self)
{
    bracket_state *state = &self->brackets;
    const bracket_group *group = innermost(self);
    if (is_in_run(self) && state->owner == state->depth)
        draft_end(self->draft);
    else if (self->draft->open)
        end_unclosed(self, is_in_run(self) ? group->place : state->groups[state->owner].place);
    else if (state->depth > 0 && !group->has_groups && self->row.numbers > self->row.others)
        end_unclosed(self, group->place);
    else if (state->depth > 0 && group->opener == '[' && !state->is_damaged)
        draft_note(self->draft, FLIPDROP_FINDING, group->place, "this bracket is never closed");
    state->depth = 0;
}
