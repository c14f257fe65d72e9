/* The rows of a board, in whatever form it has. */
#include "formats/blocks/boards.h"

static void count_up(int *count)
{
    *count += *count < NUMBER_CEILING;
}

void row_begin(board_row *row, flipdrop_place place)
{
    row->place = place;
    row->length = row->numbers = row->others = 0;
    row->problem = NULL;
}

void row_add_cell(board_row *row, int id)
{
    if (row->length < FLIPDROP_MAX_SIDE)
        row->cells[row->length] = (uint8_t)id;
    count_up(&row->length);
}

void row_spoil(board_row *row, const text_line *line, const char *at, const char *end,
               const char *problem)
{
    if (row->problem)
        return;
    row->problem = problem;
    row->problem_place = place_at(line, at);
    row->problem_word = quote(at, end);
}

bool row_add_word(board_row *row, const text_line *line, const char *at, const char *end)
{
    int id = 0;
    bool is_number = is_whole_number(at, end, &id);
    /* Full-width digits, U+FF10 to U+FF19, and the letter O make bad cells but not words, so
     * that their row is not taken for a title. */
    bool is_wide = !is_number && starts_with(at, "\xef\xbc") && ((uint8_t)at[2] & 0xf0) == 0x90;
    if (is_wide)
        row_spoil(row, line, at, end, "is in full-width digits; write 0 to 9");
    else if (!is_number)
        row_spoil(row, line, at, end, "is not a whole number");
    else if (id < 0 || id > FLIPDROP_MAX_BLOCKS)
        row_spoil(row, line, at, end, "is not an id from 0 to 255");
    is_number = is_number || is_wide || is_word(at, end, "o");
    count_up(is_number ? &row->numbers : &row->others);
    row_add_cell(row, id);
    return is_number;
}

void row_append(const board_row *row, draft *board)
{
    if (board->rows == 0)
        board->columns = row->length;
    if (row->problem)
        draft_spoil(board, row->problem_place, "'%s' %s", row->problem_word.text, row->problem);
    else if (row->length > FLIPDROP_MAX_SIDE)
        draft_spoil(board, row->place, "the row has %d cells; the limit is %d", row->length,
                    FLIPDROP_MAX_SIDE);
    else if (board->rows >= FLIPDROP_MAX_SIDE)
        draft_spoil(board, row->place, "the board has more rows than the limit of %d",
                    FLIPDROP_MAX_SIDE);
    else if (row->length == 0)
        draft_spoil(board, row->place, "row %d is empty", board->rows + 1);
    else if (row->length != board->columns)
        draft_spoil(board, row->place, "row %d has %d cells, but row 1 has %d", board->rows + 1,
                    row->length, board->columns);
    if (!board->record.unreadable)
        memcpy(board->cells + board->rows * board->columns, row->cells, (size_t)row->length);
    count_up(&board->rows);
}

/* A comment line does not end a board, though its writer may have meant it to separate two.
 * If the rows make a square board, there is no such doubt. */
void board_end_unbounded(draft *board)
{
    if (board->comment.line > board->record.place.line && board->rows > board->rows_above_comment &&
        board->rows != board->columns)
        draft_refuse(board, board->comment,
                     "the rows around this comment may be one board or two; remove the comment, "
                     "or put a blank line beside it");
    draft_end(board);
}
