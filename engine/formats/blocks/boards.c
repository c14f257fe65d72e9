/* Hands each line of a text of boards to the reader of grids or of brackets. */
#include "formats/blocks/groups.h"

#include <stdlib.h>

static bool is_between_boards(const board_reader *self)
{
    return self->brackets.depth == 0 && !self->draft->open && !self->grid.has_size &&
           !self->comments.in_block;
}

static bool end_line(board_reader *self)
{
    self->is_stripped = self->in_brackets = false;
    return true;
}

static bool has_inner_comment(const board_reader *self)
{
    return self->inner_comment.line > self->draft->record.place.line;
}

static bool skip_comment_line(board_reader *self, const text_line *line)
{
    if ((self->grid.is_open || is_in_run(self)) && !has_inner_comment(self)) {
        self->inner_comment = place_at(line, line->start);
        self->rows_above_comment = self->draft->rows;
    }
    return end_line(self);
}

/* A comment line ends no board, but may be meant to part two. A square is plainly one. */
void boards_end_unbounded(board_reader *self)
{
    draft *board = self->draft;
    if (has_inner_comment(self) && board->rows > self->rows_above_comment &&
        board->rows != board->columns)
        draft_note(board, FLIPDROP_WARNING, self->inner_comment,
                   "the rows around this comment are read as one board; a blank line parts two");
    draft_end(board);
}

static bool read_brackets(board_reader *self, text_line *line)
{
    if (!brackets_read(self, line))
        return false;
    const char *at = skip_spaces(line->start), *last = line->end;
    while (last > at && is_space(last[-1]))
        last--;
    bool is_code = self->was_nested || self->brackets.depth > 0 || last == at || last[-1] == '=' ||
                   self->brackets.used_line == line->number || line->skipped;
    if (!is_code && !is_plain_filler(at) && !self->comments.are_being_read)
        draft_skip(self->draft, line, at, last, !self->past_title, "board");
    self->past_title = true;
    return end_line(self);
}

static bool read_outside_brackets(board_reader *self, text_line *line)
{
    if (!line->cut && !line->skipped && grid_claims(self, line)) {
        brackets_end_run(self);
        if (self->draft->ready || !grid_read(self, line))
            return false;
        self->past_title = true;
        return end_line(self);
    }
    bool is_blank = *skip_any(line->start, " \t\"'") == '\n';
    grid_end(self, is_blank);
    if (!is_blank)
        self->in_brackets = true;
    else if (!self->draft->ready)
        brackets_end_run(self);
    return is_blank && end_line(self);
}

bool boards_read(board_reader *self, text_line *line)
{
    if (self->in_brackets)
        return read_brackets(self, line);
    if (!self->is_stripped) {
        if (is_between_boards(self) && !line->skipped) {
            const char *end = read_compact_board(self->draft, line, line->start);
            if (end == line->end && !line->cut)
                return self->past_title = true;
            /* With more on its line, the board is read again below. */
            self->draft->ready = false;
        }
        self->is_stripped = true;
        bool keep = !self->draft->has_ended_any && !self->comments.are_being_read;
        if (comments_strip(&self->comments, line, keep) && *skip_any(line->start, " \t\"") == '\n')
            return skip_comment_line(self, line);
    }
    self->was_nested = self->brackets.depth > 0;
    if (!self->was_nested)
        return read_outside_brackets(self, line);
    if (*skip_spaces(line->start) == '\n') {
        if (self->brackets.owner == self->brackets.depth)
            brackets_end_run(self);
        return end_line(self);
    }
    self->in_brackets = true;
    return false;
}

static void read_comments(board_reader *self, source *input)
{
    comment_state comments = {.kept = self->comments.kept, .are_being_read = true};
    source_restart(input, comments.kept, self->comments.size);
    *self = (board_reader){.draft = self->draft, .comments = comments};
}

bool boards_finish(board_reader *self, source *input)
{
    grid_end(self, false);
    if (!self->draft->ready)
        brackets_finish(self);
    if (self->comments.in_block)
        draft_note(self->draft, FLIPDROP_WARNING, WHOLE_INPUT,
                   "a comment that opens with /* is never closed");
    if (self->draft->has_ended_any || self->comments.are_being_read)
        return true;
    if (self->comments.overflowed)
        draft_note(self->draft, FLIPDROP_FAILURE, WHOLE_INPUT,
                   "found no board outside comments, and they are above the limit of 1 MiB");
    read_comments(self, input);
    return false;
}

void boards_free(board_reader *self)
{
    free(self->comments.kept);
}
