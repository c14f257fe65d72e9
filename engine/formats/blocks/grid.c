/* Bare grids: a row on each line, parted by spaces or as a spreadsheet saves it, perhaps
 * under a line that gives the size. */
#include "formats/blocks/boards.h"

#define QUOTES "\"'"

/* Tabs part fields, which may be empty, unless the numbers are parted by spaces. */
static char find_delimiter(const text_line *line)
{
    char found = *skip_until(line->start, ",;|");
    if (found != '\n')
        return found;
    for (const char *at = line->start; *(at = skip_any(at, " \t" QUOTES)) != '\n';) {
        at = skip_until(at, " \t");
        if (*at == ' ' && !is_one_of(*skip_any(at, " "), "\t\n"))
            return ' ';
    }
    return *skip_until(line->start, "\t") == '\t' ? '\t' : ' ';
}

static const char *add_words(board_row *row, const text_line *line, const char *at, char delimiter)
{
    const char *blanks = delimiter == '\t' ? " " QUOTES : " \t" QUOTES;
    const char stops[] = {' ', '\t', '"', '\'', delimiter, 0};
    while (*(at = skip_any(at, blanks)) != '\n' && *at != delimiter) {
        const char *end = skip_until(at, stops);
        row_add_word(row, line, at, end);
        at = end;
    }
    return at;
}

static void split(board_row *row, const text_line *line, char delimiter)
{
    row_begin(row, place_at(line, skip_any(line->start, " ")));
    for (const char *at = line->start;; at++) {
        int before = row->length;
        at = add_words(row, line, at, delimiter);
        if (row->length == before && delimiter != ' ')
            row_add_zero(row);
        if (*at == '\n')
            return;
    }
}

bool grid_claims(board_reader *self, const text_line *line)
{
    if (*skip_until(line->start, "[]{}()") != '\n')
        return false;
    const board_row *row = &self->row;
    grid_state *state = &self->grid;
    char delimiter = find_delimiter(line);
    /* Among rows parted by spaces, a tab is only a stray space. */
    if (delimiter == '\t' && state->is_open && state->delimiter == ' ')
        delimiter = ' ';
    split(&self->row, line, delimiter);
    state->row_delimiter = delimiter;
    if (row->others == 0)
        return row->length > 0;
    bool starts_empty = delimiter != ' ' && *skip_any(line->start, " ") == delimiter;
    return row->numbers > row->others || (starts_empty && delimiter != '\t') ||
           (state->is_open && row->length == self->draft->columns);
}

static void drop_size(board_reader *self)
{
    grid_state *state = &self->grid;
    if (state->has_size && !state->size_is_title)
        draft_note(self->draft, FLIPDROP_WARNING, state->size_place,
                   "skipped a number that is not the size of a grid");
    state->has_size = false;
}

static void close_grid(board_reader *self)
{
    grid_state *state = &self->grid;
    draft *board = self->draft;
    state->is_open = false;
    /* Stray tabs and commas between boards are not a board of their own. */
    if (state->is_blank && !state->has_size && (state->delimiter == '\t' || board->rows == 1)) {
        board->open = false;
        return;
    }
    if (state->has_size && board->rows != state->rows)
        draft_spoil(board, state->size_place, "the size says %d rows, but the grid has %d",
                    state->rows, board->rows);
    if (state->has_size)
        draft_end(board);
    else
        boards_end_unbounded(self);
    state->has_size = false;
}

void grid_end(board_reader *self, bool at_blank_line)
{
    if (self->grid.is_open)
        close_grid(self);
    else if (at_blank_line)
        self->grid.size_is_apart = true;
    else
        drop_size(self);
}

static void take_size(board_reader *self, int rows, int columns, flipdrop_place place)
{
    drop_size(self);
    grid_state *state = &self->grid;
    state->has_size = true;
    state->size_is_title = !self->past_title;
    state->size_is_apart = false;
    state->rows = rows;
    state->columns = columns;
    state->size_place = place;
}

/* No block fits in one column, so a lone number other than 0 is no row. */
static bool read_size(board_reader *self, const text_line *line)
{
    int size;
    const char *at = skip_any(line->start, " \t" QUOTES);
    const board_row *row = &self->row;
    /* A stray tab after the number makes an empty cell. */
    bool is_alone = row->length == 1 ||
                    (row->length == 2 && self->grid.row_delimiter == '\t' && !self->grid.has_size);
    if (!is_alone || row->numbers != 1 || row->others || *at == '0')
        return false;
    scan_integer(at, &size);
    take_size(self, size, size, place_at(line, at));
    return true;
}

/* The second row shows that the first gave the size, as "rows columns" or as a number
 * that a spreadsheet has padded with empty cells. */
static void reconsider_first_row(board_reader *self)
{
    draft *board = self->draft;
    const board_row *row = &self->row;
    const uint8_t *first = board->cells;
    if (board->rows != 1 || board->record.unreadable || self->grid.has_size || first[0] == 0)
        return;
    if (board->columns == 2 && row->length > 2 && first[1] == row->length)
        take_size(self, first[0], first[1], board->record.place);
    else if (self->grid.first_numbers == 1 && first[0] == row->length && row->cells[0] != first[0])
        take_size(self, first[0], first[0], board->record.place);
    else
        return;
    board->rows = 0;
}

static void open_grid(board_reader *self, const text_line *line)
{
    grid_state *state = &self->grid;
    if (state->has_size && state->size_is_apart && state->columns != self->row.length)
        drop_size(self);
    draft_begin(self->draft, 0, state->has_size ? state->size_place : self->row.place,
                line->offset);
    if (line->number == state->overrun_line && !state->has_size)
        draft_spoil(self->draft, self->row.place, "the grid above has more rows than its size");
    state->is_open = state->is_blank = state->ends_empty = true;
    state->delimiter = state->row_delimiter;
    state->first_numbers = self->row.numbers;
}

/* A comma after each row but the last reads as a column of zeros, which changes no
 * answer. The last row is given its zero too. */
static void allow_for_trailing_comma(board_reader *self, const text_line *line)
{
    grid_state *state = &self->grid;
    board_row *row = &self->row;
    const char *last = line->end;
    while (last > line->start && last[-1] == ' ')
        last--;
    bool is_full = row->length == row->numbers;
    if (state->ends_empty && is_full && row->length + 1 == self->draft->columns)
        row_add_zero(row);
    state->ends_empty &=
        last > line->start && last[-1] == state->row_delimiter && row->length == row->numbers + 1;
}

bool grid_read(board_reader *self, const text_line *line)
{
    grid_state *state = &self->grid;
    draft *board = self->draft;
    board_row *row = &self->row;
    if (state->is_open && state->is_blank && state->delimiter == '\t' &&
        (state->row_delimiter != '\t' || row->length != board->columns)) {
        close_grid(self);
        return false;
    }
    if (!state->is_open && read_size(self, line))
        return true;
    if (!state->is_open)
        open_grid(self, line);
    reconsider_first_row(self);
    allow_for_trailing_comma(self, line);

    const char *first = skip_spaces(line->start);
    if (row->length == 1 && first[0] == '0' && is_digit(first[1]))
        row_spoil(row, line, first, line->end, "needs spaces or commas between its cells");
    state->is_blank &= row->numbers + row->others == 0;
    draft_reach(board, offset_at(line, line->end));
    row_append(row, board);
    if (state->has_size && board->rows == state->rows && board->columns == state->columns) {
        state->overrun_line = line->number + 1;
        close_grid(self);
    }
    return true;
}
