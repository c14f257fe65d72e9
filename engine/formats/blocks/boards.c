/* Hands each line of a text of boards to the reader of tables, of grids or of brackets. */
#include "formats/blocks/boards.h"

#include <stdlib.h>

static board_text new_text(draft *board, bool is_inner)
{
    return (board_text){.grid.draft = board, .brackets.draft = board, .is_inner = is_inner};
}

static bool end_line(board_text *self)
{
    self->stage = LINE_IS_NEW;
    return true;
}

static void end_run(board_text *self)
{
    if (!self->grid.is_open && brackets_in_run(&self->brackets))
        board_end_unbounded(self->brackets.draft);
}

static bool skip_comment_line(board_text *self, const text_line *line)
{
    draft *board = self->grid.draft;
    if ((self->grid.is_open || brackets_in_run(&self->brackets)) &&
        board->comment.line <= board->record.place.line) {
        board->comment = place_at(line, line->start);
        board->rows_above_comment = board->rows;
    }
    return end_line(self);
}

static bool read_brackets(board_text *self, text_line *line)
{
    draft *board = self->brackets.draft;
    if (!brackets_read(&self->brackets, line))
        return false;
    const char *at = skip_spaces(line->start), *last = line->end;
    while (last > at && is_space(last[-1]))
        last--;
    if (self->was_nested || self->brackets.depth > 0 || last == at || last[-1] == '=' ||
        self->brackets.used_line == line->number || line->resumes)
        draft_account(board, LINE_CODE, line->number, line->number);
    else if (!is_plain_filler(at) && !self->is_inner)
        draft_skip(board, line, at, last, true, "a board");
    board->past_title = true;
    return end_line(self);
}

static bool read_outside_brackets(board_text *self, text_line *line)
{
    draft *board = self->grid.draft;
    if (!line->cut && !line->resumes && grid_claims(&self->grid, line)) {
        end_run(self);
        if (board->ready || !grid_read(&self->grid, line))
            return false;
        board->past_title = true;
        return end_line(self);
    }
    bool is_blank = *skip_any(line->start, " \t\"'") == '\n';
    grid_end(&self->grid, is_blank);
    if (!is_blank)
        self->stage = LINE_IS_IN_BRACKETS;
    else if (!board->ready)
        end_run(self);
    return is_blank && end_line(self);
}

/* The fast path: a board of clean JSON that fills the line. */
static inline bool read_compact_line(board_text *self, const text_line *line)
{
    draft *board = self->grid.draft;
    return self->brackets.depth == 0 && !board->open && !self->grid.size.is_held &&
           !self->comments.in_block && !line->resumes && !line->cut &&
           read_compact_board(board, line, line->start, true);
}

static bool read_text(board_text *self, text_line *line)
{
    draft *board = self->grid.draft;
    if (self->stage == LINE_IS_IN_BRACKETS)
        return read_brackets(self, line);
    if (self->stage == LINE_IS_NEW) {
        if (read_compact_line(self, line))
            return true;
        self->stage = LINE_IS_STRIPPED;
        bool keep = board->count == 0 && !self->is_inner;
        bool has_comment = comments_strip(&self->comments, line, keep);
        if (has_comment && is_plain_filler(line->start))
            draft_account(board, LINE_COMMENT, line->number, line->number);
        if (has_comment && *skip_any(line->start, " \t\"") == '\n')
            return skip_comment_line(self, line);
    }
    self->was_nested = self->brackets.depth > 0;
    if (!self->was_nested)
        return read_outside_brackets(self, line);
    if (*skip_spaces(line->start) == '\n') {
        if (self->brackets.owner == self->brackets.depth)
            end_run(self);
        return end_line(self);
    }
    self->stage = LINE_IS_IN_BRACKETS;
    return false;
}

static void finish_text(board_text *self)
{
    grid_end(&self->grid, false);
    if (!self->grid.draft->ready)
        brackets_finish(&self->brackets);
}

/* A board is rows of numbers: in brackets, or on lines of their own. */
static content classify(const text_line *text)
{
    const char *digit = text->start;
    int openers = 0;
    for (; digit < text->end && !is_digit(*digit); digit++)
        openers += is_one_of(*digit, "[{(");
    const char *row_end = skip_any(digit, DIGITS PADDING ".");
    if (openers == 0 && digit == text->start)
        return row_end < text->end && *row_end == '\n' && is_digit(*skip_spaces(row_end + 1))
                   ? HOLDS_RECORD
                   : HOLDS_TEXT;
    const char *last = text->end;
    int closers = 0;
    while (last > digit && !is_digit(*--last))
        closers += is_one_of(*last, "]})");
    return openers > 1 && closers > 1 ? HOLDS_RECORD : HOLDS_TEXT;
}

void boards_open(board_reader *self, table *rows)
{
    static const table_kind boards = {"a board",
                                      "board grid",
                                      classify,
                                      .hints = "board grid matrix cells input puzzle",
                                      .decoys = "expected answer output result",
                                      .lists = "boards cases tests testcases records items",
                                      .is_amid_code = true};
    rows->chooser.kind = &boards;
    rows->json.is_amid_code = true;
    *self = (board_reader){.table = rows, .text = new_text(rows->draft, false)};
}

static void read_field(board_reader *self)
{
    text_line *line = &self->field_line;
    const text_line *field = &self->table->value;
    if (!line->start) {
        self->field = new_text(self->table->draft, true);
        *line = *field;
    } else if (line->start > field->end) {
        finish_text(&self->field);
        line->start = NULL;
        return;
    } else if (read_text(&self->field, line)) {
        *line =
            (text_line){.start = line->end + 1, .at = line->end + 1, .number = line->number + 1};
    }
    if (line->start <= field->end)
        line->end = (char *)find_byte(line->start, field->end, '\n');
}

static table_outcome offer_to_table(board_reader *self, text_line *line)
{
    board_text *text = &self->text;
    draft *board = self->table->draft;
    /* Empty rows between a title and a header are not a board. */
    bool is_blank = text->grid.is_open && text->grid.is_blank && !text->grid.size.is_held;
    if ((board->open && !is_blank) || text->comments.in_block)
        return TABLE_DECLINED;
    bool follows_brace = self->table->lone_brace.line;
    board->open = false;
    table_outcome outcome = table_read(self->table, line);
    board->open = text->grid.is_open = is_blank && outcome == TABLE_DECLINED;
    /* Only the key after it shows that a lone '{' was JSON's, and not a board's. */
    if (follows_brace && outcome != TABLE_DECLINED && text->brackets.depth > 0)
        text->brackets.depth--;
    return outcome;
}

bool boards_read(board_reader *self, text_line *line)
{
    board_text *text = &self->text;
    bool is_new = text->stage == LINE_IS_NEW,
         may_be_row = is_new && table_may_read(self->table, line);
    if (is_new && !may_be_row && read_compact_line(text, line))
        return true;
    table_outcome outcome = self->field_line.start ? TABLE_VALUE : TABLE_DECLINED;
    if (outcome == TABLE_DECLINED && may_be_row)
        outcome = offer_to_table(self, line);
    if (outcome == TABLE_VALUE)
        read_field(self);
    return outcome == TABLE_DECLINED ? read_text(text, line) : outcome == TABLE_DONE;
}

bool boards_finish(board_reader *self, source *input)
{
    draft *board = self->table->draft;
    const comment_stripper comments = self->text.comments;
    finish_text(&self->text);
    if (comments.in_block)
        draft_note(board, FLIPDROP_WARNING, WHOLE_INPUT,
                   "a comment that opens with /* is never closed");
    if (board->count > 0 || self->text.is_inner)
        return true;
    if (comments.kept.overflowed)
        draft_refuse(board, WHOLE_INPUT,
                     "found no board outside comments, and they are above the limit of 1 MiB");
    self->kept_comments = comments.kept.bytes;
    source_restart(input, comments.kept.bytes, comments.kept.size);
    self->text = new_text(board, true);
    board->past_title = false;
    return false;
}

void boards_free(board_reader *self)
{
    free(self->text.comments.kept.bytes);
    free(self->kept_comments);
}
