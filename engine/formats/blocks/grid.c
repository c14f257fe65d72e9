#include "formats/blocks/grid.h"

#define QUOTES "\"'"

/* Tabs separate fields, which may be empty, unless the numbers are separated by spaces. */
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

static void split(board_row *row, const text_line *line, const char *at, char delimiter)
{
    row_begin(row, place_at(line, skip_any(at, " ")));
    for (;; at++) {
        int before = row->length;
        at = add_words(row, line, at, delimiter);
        if (row->length == before && delimiter != ' ')
            row_add_zero(row);
        if (*at == '\n')
            return;
    }
}

static bool counts_up(const uint8_t *cells, int length)
{
    for (int i = 0; i < length; i++)
        if (cells[i] != i)
            return false;
    return true;
}

/* pandas and R write an empty corner and then the columns' names, and number each row. */
static bool is_index_header(const grid_reader *self, const text_line *line)
{
    const board_row *row = &self->row;
    const char *corner = skip_any(line->start, " " QUOTES);
    if ((self->is_open && !self->is_blank) || *corner != self->row_delimiter ||
        row->numbers + row->others < 2)
        return false;
    int numbers = row->numbers < FLIPDROP_MAX_SIDE ? row->numbers : FLIPDROP_MAX_SIDE - 1;
    return row->others ? row->others == row->length - 1 && !self->is_open
                       : *skip_any(corner + 1, " " QUOTES) == '0' &&
                             counts_up(row->cells + 1, numbers) && numbers > 2;
}

static void drop_index(grid_reader *self, const text_line *line)
{
    int index;
    const char *at = skip_any(line->start, " " QUOTES),
               *end = skip_until(at, (char[]){self->row_delimiter, 0});
    split(&self->row, line, end + (end < line->end), self->row_delimiter);
    bool is_right = scan_integer(at, &index)
                        ? index == self->draft->rows || index == self->draft->rows + 1
                        : at == end && !self->row.numbers;
    if (!is_right)
        row_spoil(&self->row, line, at, end,
                  "is not this row's number, which the header calls for");
}

/* With no index, pandas writes 0,1,2... above the rows. That is a header if it is one row more
 * than a square board has, and as cells would give some block the wrong number of them. */
static void drop_column_numbers(draft *board)
{
    int side = board->columns, counts[FLIPDROP_MAX_BLOCKS + 1] = {0};
    if (board->record.unreadable || side < 3 || board->rows != side + 1 ||
        !counts_up(board->cells, side))
        return;
    for (int i = 0; i < board->rows * side; i++)
        counts[board->cells[i]]++;
    if (counts[1] != 4)
        memmove(board->cells, board->cells + side, (size_t)--board->rows * (size_t)side);
}

bool grid_claims(grid_reader *self, const text_line *line)
{
    if (*skip_until(line->start, "[]{}()") != '\n')
        return false;
    const board_row *row = &self->row;
    char delimiter = find_delimiter(line);
    /* Among rows separated by spaces, a tab is only a stray space. */
    if (delimiter == '\t' && self->is_open && self->delimiter == ' ')
        delimiter = ' ';
    split(&self->row, line, line->start, delimiter);
    self->row_delimiter = delimiter;
    if (row->others == 0)
        return row->length > 0;
    bool starts_empty = delimiter != ' ' && *skip_any(line->start, " " QUOTES) == delimiter;
    return row->numbers > row->others || (starts_empty && delimiter != '\t') ||
           is_index_header(self, line) || (self->is_open && row->length == self->draft->columns);
}

static void drop_size(grid_reader *self)
{
    if (self->has_size && !self->size_is_title)
        draft_note(self->draft, FLIPDROP_WARNING, self->size_place,
                   "skipped a number that is not the size of a grid");
    else if (self->has_size)
        draft_account(self->draft, LINE_TITLE, self->size_place.line, self->size_place.line);
    self->has_size = false;
}

static void close_grid(grid_reader *self)
{
    draft *board = self->draft;
    self->is_open = self->has_index = false;
    if (self->delimiter != ' ' && !self->has_size)
        drop_column_numbers(board);
    /* Stray tabs and commas between boards are not a board of their own. */
    if (self->is_blank && !self->has_size && (self->delimiter == '\t' || board->rows == 1)) {
        board->open = false;
        return;
    }
    if (board->rows == 0)
        draft_spoil(board, board->record.place, "no rows follow this header");
    if (self->has_size && board->rows != self->rows)
        draft_spoil(board, self->size_place, "the size says %d rows, but the grid has %d",
                    self->rows, board->rows);
    if (self->has_size)
        draft_end(board);
    else
        board_end_unbounded(self->draft);
    self->has_size = false;
}

void grid_end(grid_reader *self, bool at_blank_line)
{
    if (self->is_open)
        close_grid(self);
    else if (at_blank_line)
        self->size_is_apart = true;
    else
        drop_size(self);
}

static void take_size(grid_reader *self, int rows, int columns, flipdrop_place place)
{
    drop_size(self);
    self->has_size = true;
    self->size_is_title = !self->draft->past_title;
    self->size_is_apart = false;
    self->rows = rows;
    self->columns = columns;
    self->size_place = place;
}

/* No block fits in one column, so a lone number other than 0 is no row. */
static bool read_size(grid_reader *self, const text_line *line)
{
    int size;
    const char *at = skip_any(line->start, " \t" QUOTES);
    const board_row *row = &self->row;
    /* A stray tab after the number makes an empty cell. */
    bool is_alone =
        row->length == 1 || (row->length == 2 && self->row_delimiter == '\t' && !self->has_size);
    if (!is_alone || row->numbers != 1 || row->others || *at == '0' || !scan_integer(at, &size))
        return false;
    take_size(self, size, size, place_at(line, at));
    return true;
}

/* The second row shows that the first gave the size, as "rows columns" or as a number
 * that a spreadsheet has padded with empty cells. */
static void reconsider_first_row(grid_reader *self)
{
    draft *board = self->draft;
    const board_row *row = &self->row;
    const uint8_t *first = board->cells;
    if (board->rows != 1 || board->record.unreadable || self->has_size || first[0] == 0)
        return;
    if (board->columns == 2 && row->length > 2 && first[1] == row->length)
        take_size(self, first[0], first[1], board->record.place);
    else if (self->first_numbers == 1 && first[0] == row->length && row->cells[0] != first[0])
        take_size(self, first[0], first[0], board->record.place);
    else
        return;
    board->rows = 0;
}

static void open_grid(grid_reader *self, const text_line *line)
{
    if (self->has_size && self->size_is_apart && self->columns != self->row.length)
        drop_size(self);
    draft_begin(self->draft, 0, self->has_size ? self->size_place : self->row.place, line->offset);
    if (line->number == self->overrun_line && !self->has_size)
        draft_spoil(self->draft, self->row.place, "the grid above has more rows than its size");
    self->is_open = self->is_blank = self->ends_empty = true;
    self->delimiter = self->row_delimiter;
    self->first_numbers = self->row.numbers;
}

/* A comma after each row but the last reads as a column of zeros, which changes no
 * answer. The last row is given its zero too. */
static void allow_for_trailing_comma(grid_reader *self, const text_line *line)
{
    board_row *row = &self->row;
    const char *last = line->end;
    while (last > line->start && last[-1] == ' ')
        last--;
    bool is_full = row->length == row->numbers;
    if (self->ends_empty && is_full && row->length + 1 == self->draft->columns)
        row_add_zero(row);
    self->ends_empty &=
        last > line->start && last[-1] == self->row_delimiter && row->length == row->numbers + 1;
}

bool grid_read(grid_reader *self, const text_line *line)
{
    draft *board = self->draft;
    board_row *row = &self->row;
    if (self->is_open && self->is_blank && self->delimiter == '\t' &&
        (self->row_delimiter != '\t' || row->length != board->columns)) {
        close_grid(self);
        return false;
    }
    if (!self->is_open && read_size(self, line))
        return true;
    bool is_header = is_index_header(self, line);
    if (!self->is_open)
        open_grid(self, line);
    if (is_header) {
        self->is_blank = false;
        self->has_index = true;
        board->rows = 0;
        draft_reach(board, line, line->end);
        return true;
    }
    if (self->has_index)
        drop_index(self, line);
    else
        reconsider_first_row(self);
    allow_for_trailing_comma(self, line);

    const char *first = skip_spaces(line->start);
    if (row->length == 1 && first[0] == '0' && is_digit(first[1]))
        row_spoil(row, line, first, line->end, "needs spaces or commas between its cells");
    self->is_blank &= row->numbers + row->others == 0;
    draft_reach(board, line, line->end);
    row_append(row, board);
    if (self->has_size && board->rows == self->rows && board->columns == self->columns) {
        self->overrun_line = line->number + 1;
        close_grid(self);
    }
    return true;
}
