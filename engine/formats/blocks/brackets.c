/* The tokens of boards in brackets, amid any source code. */
#include "formats/blocks/groups.h"

#define OPENERS "[{("
#define CLOSERS "]})"
#define BLANKS " \t\"'`\\"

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
        boards_end_unbounded(self);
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
        return at + group_close(self, line);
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
        return group_open(self, line, at);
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
