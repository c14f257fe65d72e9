#include "fuzz/core/pictures.h"

#include <ctype.h>
#include <string.h>

enum { MOST_ROWS = 32, MOST_COLUMNS = 26, GAP = 3 };

typedef struct style {
    int first_row, first_column; /* of the part that is drawn */
    int label_width, cell_width;
    bool has_letters; /* the cells are characters, and not numbers */
} style;

static int width_of(int number)
{
    return snprintf(NULL, 0, "%d", number);
}

static int least(int left, int right)
{
    return left < right ? left : right;
}

static style style_for(const picture *pictures, int count, int focus_row, int focus_column)
{
    style self = {focus_row / MOST_ROWS * MOST_ROWS, focus_column / MOST_COLUMNS * MOST_COLUMNS, 1,
                  1, true};
    int highest = 0;
    for (const picture *each = pictures; each < pictures + count; each++) {
        const shown *grid = each->grid;
        for (int row = 0; row < grid->rows; row++)
            for (int column = 0; column < grid->columns; column++) {
                int cell = shown_cell(grid, row, column);
                self.has_letters &= cell == 0 || isprint(cell);
                highest = cell > highest ? cell : highest;
            }
        if (width_of(grid->rows) > self.label_width)
            self.label_width = width_of(grid->rows);
    }
    self.cell_width = self.has_letters ? 1 : width_of(highest);
    return self;
}

/* Line -2 is the title, and line -1 names the columns. Returns the width. */
static int draw_line(FILE *out, const picture *self, style look, int line)
{
    const shown *grid = self->grid;
    int row = look.first_row + line;
    if (line == -2)
        return fprintf(out, "%*s %s", look.label_width, "", self->title);
    if (line >= 0 && row >= grid->rows)
        return 0;
    int width = line < 0 ? fprintf(out, "%*s", look.label_width, "")
                         : fprintf(out, "%*d", look.label_width, row + 1);
    for (int i = 0; i < least(grid->columns - look.first_column, MOST_COLUMNS); i++) {
        int cell = line < 0 ? 'a' + i : shown_cell(grid, row, look.first_column + i);
        if (cell == 0 || (grid->form == SHOWN_BITS && line >= 0))
            width += fprintf(out, " %*c", look.cell_width, cell ? '#' : '.');
        else
            width +=
                fprintf(out, line < 0 || look.has_letters ? " %*c" : " %*d", look.cell_width, cell);
    }
    return width;
}

void draw_pictures(FILE *out, const picture *pictures, int count, int row, int column)
{
    style look = style_for(pictures, count, row, column);
    int rows = 0, widest = 0;
    bool is_cut = false;
    for (const picture *each = pictures; each < pictures + count; each++) {
        const shown *grid = each->grid;
        int width = least(grid->columns, MOST_COLUMNS) * (1 + look.cell_width);
        width = width > (int)strlen(each->title) ? width : 1 + (int)strlen(each->title);
        widest = width > widest ? width : widest;
        rows = grid->rows > rows ? grid->rows : rows;
        is_cut |= grid->rows > MOST_ROWS || grid->columns > MOST_COLUMNS;
    }
    for (int line = -2; count > 0 && line < least(rows - look.first_row, MOST_ROWS); line++) {
        for (int i = 0, width = 0; i < count; i++) {
            fprintf(out, "%*s", i ? look.label_width + widest + GAP - width : 0, "");
            width = draw_line(out, &pictures[i], look, line);
        }
        fputc('\n', out);
    }
    if (is_cut)
        fprintf(out, "This is a part, in which a is column %d.\n", look.first_column + 1);
}

void print_cell_name(FILE *out, const shown *grid, int row, int column)
{
    if (grid->columns <= MOST_COLUMNS)
        fprintf(out, "%c%d", 'a' + column, row + 1);
    else
        fprintf(out, "row %d, column %d", row + 1, column + 1);
}
