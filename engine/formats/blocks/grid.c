/* Bare grids: a row on each line, separated by spaces or as a spreadsheet saves it, perhaps
 * under a line that gives the size or numbers the columns. */
#include "formats/blocks/boards.h"

#define NO_SIZE "is not the size of a grid"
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

static void split(board_row *row, const text_line *line, const char *at, char delimiter)
{
    row_begin(row, place_at(line, skip_any(at, " ")));
    for (int before = 0;; at++) {
        const char *end = at;
        while (*end != delimiter && !is_one_of(*end, "\n \t" QUOTES))
            end++;
        if (end > at)
            row_add_word(row, line, at, end);
        at = end;
        if (delimiter != ' ' && (*at == delimiter || *at == '\n') && row->length == before)
            row_add_cell(row, 0);
        before = *at == delimiter ? row->length : before;
        if (*at == '\n')
            return;
    }
}

/* Whether cells that lie `step` apart count up from `first`. */
static bool counts_up(const uint8_t *cells, int length, int step, int first)
{
    for (int i = 0; i < length; i++, cells += step)
        if (*cells != first + i)
            return false;
    return true;
}

/* pandas and R number each row, under a corner that is empty or has the name of the index. */
static bool is_index_header(const grid_reader *self, const text_line *line)
{
    const char *corner = skip_any(line->start, " " QUOTES);
    bool is_named = is_letter(*corner) || (uint8_t)*corner > 0x7f;
    if ((self->is_open && !self->is_blank) || self->row_delimiter == ' ' ||
        (!is_named && *corner != self->row_delimiter))
        return false;
    const char *end = find_byte(corner, line->end, self->row_delimiter);
    board_row names;
    split(&names, line, end + (end < line->end), self->row_delimiter);
    if (names.others)
        return !is_named && !self->is_open && names.others == names.length && names.length > 1;
    int numbers = names.numbers < FLIPDROP_MAX_SIDE ? names.numbers : FLIPDROP_MAX_SIDE;
    return numbers > 2 && *skip_any(end + 1, " " QUOTES) == '0' &&
           counts_up(names.cells, numbers, 1, 0);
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

/* A header need not show that a grid is numbered: pandas writes 0,1,2... above the rows, or an
 * index under a name like any other. Such a row or column is dropped if it is one more than a
 * square board has, and as cells would give block 1 the wrong number of them. */
static void drop_numbering(const grid_reader *self)
{
    draft *board = self->draft;
    int rows = board->rows, columns = board->columns, ones = 0;
    uint8_t *cells = board->cells;
    if (board->record.unreadable || self->size.is_held || rows < 3 || columns < 3)
        return;
    bool has_top = rows == columns + 1 && self->delimiter != ' ' && counts_up(cells, columns, 1, 0);
    bool has_left = columns == rows + 1 && self->follows_text && cells[0] <= 1 &&
                    counts_up(cells, rows, columns, cells[0]);
    if (!has_top && !has_left)
        return;
    for (int i = 0; i < rows * columns; i++)
        ones += cells[i] == 1;
    if (ones == 4)
        return;
    board->rows -= has_top;
    board->columns -= has_left;
    for (int i = 0; i < board->rows; i++)
        memmove(&cells[(size_t)i * (size_t)board->columns],
                &cells[(i + has_top) * columns + has_left], (size_t)board->columns);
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

static void close_grid(grid_reader *self)
{
    draft *board = self->draft;
    self->is_open = self->has_index = false;
    drop_numbering(self);
    /* Stray tabs and commas between boards are not a board of their own. */
    if (self->is_blank && !self->size.is_held && (self->delimiter == '\t' || board->rows == 1)) {
        board->open = false;
        return;
    }
    if (board->rows == 0)
        draft_spoil(board, board->record.place, "no rows follow this header");
    if (self->size.is_held && board->rows != self->rows)
        draft_spoil(board, self->size.place, "the size says %d rows, but the grid has %d",
                    self->rows, board->rows);
    (self->size.is_held ? draft_end : board_end_unbounded)(board);
    self->size.is_held = false;
}

void grid_end(grid_reader *self, bool at_blank_line)
{
    if (self->is_open)
        close_grid(self);
    else if (at_blank_line)
        self->size_is_apart = true;
    else
        draft_drop_number(self->draft, &self->size, NO_SIZE);
}

static void take_size(grid_reader *self, int rows, int columns, flipdrop_place place)
{
    draft_drop_number(self->draft, &self->size, NO_SIZE);
    self->size = (lone_number){true, !self->draft->past_title, place};
    self->size_is_apart = false;
    self->rows = rows;
    self->columns = columns;
}

/* No block fits in one column, so a lone number other than 0 is no row. */
static bool read_size(grid_reader *self, const text_line *line)
{
    int size;
    const char *at = skip_any(line->start, " \t" QUOTES);
    const board_row *row = &self->row;
    /* A stray tab after the number makes an empty cell. */
    bool is_alone = row->length == 1 ||
                    (row->length == 2 && self->row_delimiter == '\t' && !self->size.is_held);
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
    if (board->rows != 1 || board->record.unreadable || self->size.is_held || first[0] == 0)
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
    if (self->size.is_held && self->size_is_apart && self->columns != self->row.length)
        draft_drop_number(self->draft, &self->size, NO_SIZE);
    self->follows_text = self->draft->past_title && self->draft->count == 0;
    draft_begin(self->draft, 0, self->size.is_held ? self->size.place : self->row.place,
                line->offset);
    if (line->number == self->overrun_line && !self->size.is_held)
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
    const char *last = self->row_delimiter == '\t' ? line->end : trim_end(line->start, line->end);
    bool is_full = row->length == row->numbers;
    if (self->ends_empty && is_full && row->length + 1 == self->draft->columns)
        row_add_cell(row, 0);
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
    if (self->size.is_held && board->rows == self->rows && board->columns == self->columns) {
        self->overrun_line = line->number + 1;
        close_grid(self);
    }
    return true;
}
