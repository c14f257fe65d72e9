/* Boards in brackets, amid any source code. A row is a pair of brackets with no other inside, and
 * a board is a pair that holds rows. In code, where a pair holds statements, rows make a board only
 * as a run: one after another from the start of a line. */
#include "formats/blocks/boards.h"

#define OPENERS "[{("
#define CLOSERS "]})"
#define BLANKS " \t\"'`\\"

static bracket_group *innermost(bracket_reader *self)
{
    return &self->groups[self->depth];
}

static bool is_code(const bracket_reader *self, int depth)
{
    return depth == 0 || self->groups[depth].is_code;
}

static void mark_stray(bracket_group *group, flipdrop_place place)
{
    if (!group->stray.line)
        group->stray = place;
}

bool brackets_in_run(const bracket_reader *self)
{
    return self->draft->open && is_code(self, self->owner);
}

/* Calls such as f([1, 2]) and f(g(1, 2)) look like boards of one row. */
static bool is_only_a_call(const bracket_reader *self)
{
    return self->draft->rows == 1 && !is_code(self, self->owner) &&
           (self->row_opener == '(' || self->groups[self->owner].opener == '(');
}

static void end_unclosed(bracket_reader *self, flipdrop_place place)
{
    draft_reject(self->draft, place, "the board is cut short: this bracket is never closed");
}

/* A row has closed deeper than the open board's rows. Either it begins the next board,
 * and the open one is ended, or it is a fault within. */
static void settle_deeper_row(bracket_reader *self)
{
    const bracket_group *owner = &self->groups[self->owner];
    const bracket_group *parent = &self->groups[self->depth - 1];
    if (brackets_in_run(self)) {
        board_end_unbounded(self->draft);
    } else if (is_only_a_call(self)) {
        self->draft->open = false;
    } else if (parent->place.line > owner->place.line && !parent->stray.line) {
        end_unclosed(self, owner->place);
        memmove(&self->groups[self->owner], parent, 2 * sizeof *parent);
        self->depth = self->owner + 1;
    } else {
        draft_spoil(self->draft, innermost(self)->place, "a row holds a bracket, or lacks its end");
    }
}

static bool begins_board(const bracket_reader *self, const bracket_group *group)
{
    const bracket_group *parent = group - 1;
    bool is_numeric = self->row.numbers > self->row.others;
    bool is_empty_board = self->depth == 1 && group->opener == '[' && self->row.length == 0;
    if (is_code(self, self->depth - 1))
        return (is_numeric || is_empty_board) && group->starts_line && group->opener != '(';
    if (group->opener == '(')
        return is_numeric && self->row.numbers > 1 && parent->opener != '{';
    return is_numeric || (group->opener == '[' && parent->opener == '[');
}

static void take_row(bracket_reader *self, const bracket_group *group, const text_line *line)
{
    bracket_group *parent = &self->groups[self->depth - 1];
    bool in_code = is_code(self, self->depth - 1);
    if (!self->draft->open && begins_board(self, group)) {
        const bracket_group *first = in_code ? group : parent;
        draft_begin(self->draft, 0, first->place, first->offset);
        self->owner = self->depth - 1;
        self->row_opener = group->opener;
    }
    if (self->draft->open && self->owner == self->depth - 1 &&
        (!in_code || group->starts_line || group->follows_row)) {
        draft_reach(self->draft, line, line->at);
        row_append(&self->row, self->draft);
        self->last = TOKEN_ROW;
        self->used_line = line->number;
        return;
    }
    mark_stray(parent, group->place);
    /* Numbers in parentheses are a call's arguments, unless they are laid out as a grid. */
    bool is_list =
        group->opener != '(' || (line->number > group->place.line + 1 && self->row.numbers > 5);
    if (in_code && self->row.numbers > 1 && !self->row.others && is_list) {
        draft_note(self->draft, FLIPDROP_WARNING, group->place,
                   "skipped a list of numbers that is in no board");
        self->used_line = line->number;
    }
}

static void close_board(bracket_reader *self, const bracket_group *group, const text_line *line)
{
    if (is_only_a_call(self)) {
        self->draft->open = false;
        return;
    }
    if (!group->is_code && group->stray.line)
        draft_spoil(self->draft, group->stray, "this is in the board, but in none of its rows");
    draft_reach(self->draft, line, line->at);
    if (self->draft->record.unreadable)
        self->spoiled_line = line->number;
    draft_end(self->draft);
    self->groups[self->depth - 1].is_code = true;
    self->used_line = line->number;
}

/* Closes the innermost group, or returns false if a record must be collected first. */
static bool group_close(bracket_reader *self, const text_line *line)
{
    const bracket_group *group = innermost(self);
    bool is_subscript = group->opener == '[' && group->follows_name && self->row.length <= 1;
    self->last = TOKEN_OTHER;
    if (group->has_groups) {
        if (self->draft->open && self->owner == self->depth)
            close_board(self, group, line);
        else
            mark_stray(&self->groups[self->depth - 1], group->place);
    } else if (is_subscript) {
        self->last = TOKEN_NAME;
    } else {
        if (self->draft->open && self->owner != self->depth - 1 && begins_board(self, group))
            settle_deeper_row(self);
        if (self->draft->ready)
            return false;
        take_row(self, innermost(self), line);
    }
    self->depth--;
    return true;
}

/* "[[0,0" and then "[[" at the start of a line: a board was cut off in its first row. */
static bool follows_cut_row(bracket_reader *self, const text_line *line, const char *at)
{
    const bracket_group *group = innermost(self);
    return at == line->start && !line->resumes && at[1] == *at && self->depth >= 2 &&
           !self->draft->open && !group->has_groups && group->opener == *at &&
           group[-1].offset + 1 == group->offset;
}

static const char *refuse_depth(bracket_reader *self, const text_line *line, const char *at)
{
    draft_reject(self->draft, place_at(line, at), "brackets nest deeper than the limit of %d",
                 MAX_DEPTH);
    self->depth = 0;
    self->is_damaged = true;
    self->used_line = self->abandoned_line = line->number;
    return line->end;
}

/* Returns where to go on: `at` itself if a record must be collected first. */
static const char *group_open(bracket_reader *self, const text_line *line, const char *at)
{
    if (follows_cut_row(self, line, at)) {
        end_unclosed(self, self->groups[self->depth - 1].place);
        self->depth -= 2;
        return at;
    }
    if (self->depth == MAX_DEPTH)
        return refuse_depth(self, line, at);
    innermost(self)->has_groups = true;
    const char *end = self->draft->open ? NULL : read_compact_board(self->draft, line, at, false);
    if (end) {
        innermost(self)->is_code = true;
        self->last = TOKEN_OTHER;
        self->used_line = line->number;
        return end;
    }
    self->groups[++self->depth] = (bracket_group){.opener = *at,
                                                  .place = place_at(line, at),
                                                  .offset = offset_at(line, at),
                                                  .starts_line = at == self->line_start,
                                                  .follows_name = self->last == TOKEN_NAME,
                                                  .follows_row = self->last == TOKEN_ROW};
    row_begin(&self->row, place_at(line, at));
    self->last = TOKEN_GAP;
    return at + 1;
}

void brackets_finish(bracket_reader *self)
{
    const bracket_group *group = innermost(self);
    if (brackets_in_run(self) && self->owner == self->depth)
        board_end_unbounded(self->draft);
    else if (self->draft->open)
        end_unclosed(self, brackets_in_run(self) ? group->place : self->groups[self->owner].place);
    else if (self->depth > 0 && !group->has_groups && self->row.numbers > self->row.others)
        end_unclosed(self, group->place);
    else if (self->depth > 0 && group->opener == '[' && !self->is_damaged)
        draft_note(self->draft, FLIPDROP_FINDING, group->place, "this bracket is never closed");
    self->depth = 0;
}

static bool is_statement_mark(const char *at)
{
    return *at == ';' || *at == '=' || (*at == ':' && at[1] != ':' && at[-1] != ':');
}

static const char *read_word(bracket_reader *self, const text_line *line, const char *at)
{
    const char *end = at + 1;
    while (!is_one_of(*end, "\n," BLANKS OPENERS CLOSERS) && !is_statement_mark(end))
        end++;
    if (at == self->line_start && brackets_in_run(self) && self->owner == self->depth) {
        board_end_unbounded(self->draft);
        return at;
    }
    /* A word may stand before a row, as "new int[]" does, but not in the place of one. */
    bool is_number = row_add_word(&self->row, line, at, end);
    if (is_number || is_one_of(*skip_until(end, ",;" OPENERS CLOSERS), ",;\n" CLOSERS))
        mark_stray(innermost(self), place_at(line, at));
    /* Rust's vec![0] is a row, where cells[0] is a subscript. */
    self->last = is_number || end[-1] == '!' ? TOKEN_OTHER : TOKEN_NAME;
    return end;
}

static const char *read_closer(bracket_reader *self, const text_line *line, const char *at)
{
    if (self->depth > 0 && innermost(self)->opener == OPENERS[strchr(CLOSERS, *at) - CLOSERS])
        return at + group_close(self, line);
    if (self->depth > 0) {
        row_spoil(&self->row, line, at, at + 1, "does not match the bracket that is open");
        mark_stray(innermost(self), place_at(line, at));
    } else if (brackets_in_run(self)) {
        draft_spoil(self->draft, place_at(line, at), "this bracket closes nothing");
    } else if (*at != ')' && !self->is_damaged) {
        draft_note(self->draft, FLIPDROP_FINDING, place_at(line, at),
                   "this bracket closes nothing");
        self->used_line = line->number;
    }
    return at + 1;
}

static const char *read_separator(bracket_reader *self, const text_line *line, const char *at)
{
    bool owns_board = self->draft->open && self->owner == self->depth;
    if (*at != ',')
        row_spoil(&self->row, line, at, at + 1, "does not belong in a row");
    else if (self->last == TOKEN_GAP)
        row_spoil(&self->row, line, at, at + 1, "follows no cell");
    if (*at != ',' && !owns_board)
        innermost(self)->is_code = true;
    if (self->last != TOKEN_ROW || *at == '=' || *at == ':')
        self->last = TOKEN_GAP;
    return at + 1;
}

bool brackets_read(bracket_reader *self, text_line *line)
{
    if (line->at == line->start)
        self->line_start = line->resumes ? NULL : skip_any(line->start, "," BLANKS);
    while (self->abandoned_line != line->number &&
           *(line->at = skip_any(line->at, BLANKS)) != '\n') {
        if (draft_is_due(self->draft))
            return false;
        const char *at = line->at;
        line->at = *at == ',' || is_statement_mark(at) ? read_separator(self, line, at)
                   : is_one_of(*at, OPENERS)           ? group_open(self, line, at)
                   : is_one_of(*at, CLOSERS)           ? read_closer(self, line, at)
                                                       : read_word(self, line, at);
    }
    /* A bad board may have lost a closing bracket, which must not hold the next lines open. */
    bool was_bad = self->spoiled_line == line->number && !self->draft->open && !line->cut;
    for (; was_bad && self->depth > 0 && innermost(self)->place.line == line->number; self->depth--)
        self->is_damaged = true;
    return true;
}
