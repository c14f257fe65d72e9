/* Hands each line of a text of boards to the reader of tables, of grids or of brackets. */
#include "formats/blocks/boards.h"

#include <stdlib.h>

static board_text new_text(draft *board, bool is_inner)
{
    return (board_text){.grid.draft = board, .brackets.draft = board, .is_inner = is_inner};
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
    return true;
}

static bool read_brackets(board_text *self, text_line *line)
{
    draft *board = self->brackets.draft;
    if (!brackets_read(&self->brackets, line))
        return false;
    const char *at = skip_spaces(line->start), *last = trim_end(at, line->end);
    bool is_code = self->was_nested || self->brackets.depth > 0 || last == at || last[-1] == '=' ||
                   self->brackets.used_line == line->number || line->resumes;
    if (!is_code && !is_plain_filler(at) && !self->is_inner)
        draft_skip(board, line, at, last, true, "a board");
    return board->past_title = true;
}

/* Reads a line whose comments are gone, or hands it on to the reader of brackets. */
static bool read_stripped(board_text *self, text_line *line)
{
    draft *board = self->grid.draft;
    self->was_nested = self->brackets.depth > 0;
    if (!self->was_nested && !line->cut && !line->resumes && grid_claims(&self->grid, line)) {
        end_run(self);
        return !board->ready && grid_read(&self->grid, line) && (board->past_title = true);
    }
    bool is_blank = *skip_any(line->start, " \t\"'") == '\n';
    grid_end(&self->grid, is_blank);
    if (!is_blank)
        self->stage = LINE_IS_IN_BRACKETS;
    else if (!board->ready && self->brackets.owner == self->brackets.depth)
        end_run(self);
    return is_blank;
}

static bool read_text(board_text *self, text_line *line)
{
    draft *board = self->grid.draft;
    if (self->stage == LINE_IS_NEW) {
        bool keep = board->count == 0 && !self->is_inner;
        /* The fast path: a board of clean JSON that fills the line. */
        if (self->brackets.depth == 0 && !board->open && !self->grid.size.is_held &&
            !self->comments.in_block && !line->resumes && !line->cut &&
            read_compact_board(board, line, line->start, true))
            return true;
        if (comments_strip(&self->comments, line, keep) && *skip_any(line->start, " \t\"") == '\n')
            return skip_comment_line(self, line);
        self->stage = LINE_IS_STRIPPED;
    }
    bool is_done = (self->stage == LINE_IS_STRIPPED ? read_stripped : read_brackets)(self, line);
    self->stage = is_done ? LINE_IS_NEW : self->stage;
    return is_done;
}

static void finish_text(board_text *self)
{
    grid_end(&self->grid, false);
    if (!self->grid.draft->ready)
        brackets_finish(&self->brackets);
}

/* A board is rows of numbers: in brackets, or on lines of their own. */
static content classify(const choice *judge, const node *value)
{
    text_line text = text_of(judge->document, value);
    const char *digit = text.start;
    int openers = 0;
    for (; digit < text.end && !is_digit(*digit); digit++)
        openers += is_one_of(*digit, "[{(");
    const char *row_end = digit;
    while (row_end < text.end && is_one_of(*row_end, DIGITS PADDING ".+-e\n"))
        row_end++;
    bool has_rows = openers > 1 && digit < text.end && is_one_of(*row_end, "]})");
    if (value->kind == NODE_LIST)
        return has_rows && skip_any(text.start, "[ -") == digit && openers == 2 ? HOLDS_RECORD
                                                                                : HOLDS_GROUP;
    /* A name such as array may stand before the brackets, but no sentence may. */
    bool is_grid = digit == text.start && row_end >= text.end && skip_until(digit, "") < text.end;
    return (has_rows && *skip_until(text.start, " [{(") != ' ') || is_grid ? HOLDS_RECORD
                                                                           : HOLDS_TEXT;
}

/* The table's field is a text of its own, which may have many lines but only one board. */
static void read_field(table *rows)
{
    draft *board = rows->draft;
    text_line field = document_line(&rows->document, rows->field, "\n"), line = field;
    if (rows->field->kind != NODE_OBJECT && read_compact_board(board, &line, line.start, true))
        return;
    board_text text = new_text(board, true);
    while (rows->field->kind != NODE_OBJECT && line.start <= field.end && !draft_is_due(board)) {
        line.end = (char *)find_byte(line.start, field.end, '\n');
        if (read_text(&text, &line))
            line =
                (text_line){.start = line.end + 1, .at = line.end + 1, .number = line.number + 1};
    }
    if (!board->ready)
        finish_text(&text);
    /* The record is taken back if numbers follow it. */
    bool has_more = line.at < field.end && skip_until(line.at, DIGITS) < field.end;
    board->count -= board->ready && has_more;
    if (!board->ready || has_more)
        table_reject_field(rows);
}

void boards_open(board_reader *self, table *rows, draft *board)
{
    static const table_kind boards = {.record = "a board",
                                      .names = "board grid",
                                      .lesser_names = "input matrix puzzle cells",
                                      .decoys = "expected answer output result",
                                      .classify = classify,
                                      .read = read_field,
                                      .is_amid_code = true};
    table_open(rows, board, &boards, NULL);
    *self = (board_reader){.table = rows, .text = new_text(board, false)};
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
    bool may_be_row = self->text.stage == LINE_IS_NEW && table_may_read(self->table, line);
    table_outcome outcome = may_be_row ? offer_to_table(self, line) : TABLE_DECLINED;
    return outcome == TABLE_DECLINED ? read_text(&self->text, line) : outcome == TABLE_DONE;
}

bool boards_finish(board_reader *self, source *input)
{
    draft *board = self->table->draft;
    const comment_stripper comments = self->text.comments;
    finish_text(&self->text);
    if (comments.in_block)
        draft_note(board, FLIPDROP_FINDING, WHOLE_INPUT,
                   "a comment that opens with /* is never closed");
    if (board->count > 0 || self->text.is_inner)
        return true;
    if (comments.overflowed)
        draft_refuse(board, WHOLE_INPUT,
                     "found no board outside comments, and they are above the limit of 1 MiB");
    source_restart(input, comments.kept.bytes, comments.kept.size);
    self->text = new_text(board, true);
    self->text.comments.kept = comments.kept;
    board->past_title = false;
    return false;
}
