#include "fuzz/blocks/pieces.h"

#include <string.h>

static const outline outlines[TETROMINOES] = {
    {2, 3, {{0, 0}, {1, 0}, {1, 1}, {1, 2}}}, /* #.. ### */
    {2, 3, {{0, 2}, {1, 0}, {1, 1}, {1, 2}}}, /* ..# ### */
    {2, 3, {{0, 1}, {1, 0}, {1, 1}, {1, 2}}}, /* .#. ### */
    {3, 2, {{0, 0}, {1, 0}, {2, 0}, {2, 1}}}, /* #. #. ## */
    {3, 2, {{0, 1}, {1, 1}, {2, 0}, {2, 1}}}, /* .# .# ## */
    {2, 3, {{0, 0}, {0, 1}, {0, 2}, {1, 0}}}, /* ### #.. */
    {2, 3, {{0, 0}, {0, 1}, {0, 2}, {1, 2}}}, /* ### ..# */
    {2, 3, {{0, 0}, {0, 1}, {0, 2}, {1, 1}}}, /* ### .#. */
    {3, 2, {{0, 0}, {0, 1}, {1, 0}, {2, 0}}}, /* ## #. #. */
    {3, 2, {{0, 0}, {0, 1}, {1, 1}, {2, 1}}}, /* ## .# .# */
    {3, 2, {{0, 0}, {1, 0}, {1, 1}, {2, 0}}}, /* #. ## #. */
    {3, 2, {{0, 1}, {1, 0}, {1, 1}, {2, 1}}}, /* .# ## .# */
    {1, 4, {{0, 0}, {0, 1}, {0, 2}, {0, 3}}}, /* #### */
    {4, 1, {{0, 0}, {1, 0}, {2, 0}, {3, 0}}}, /* # # # # */
    {2, 2, {{0, 0}, {0, 1}, {1, 0}, {1, 1}}}, /* ## ## */
    {2, 3, {{0, 1}, {0, 2}, {1, 0}, {1, 1}}}, /* .## ##. */
    {2, 3, {{0, 0}, {0, 1}, {1, 1}, {1, 2}}}, /* ##. .## */
    {3, 2, {{0, 0}, {1, 0}, {1, 1}, {2, 1}}}, /* #. ## .# */
    {3, 2, {{0, 1}, {1, 0}, {1, 1}, {2, 0}}}, /* .# ## #. */
};

const outline *outline_of(int shape)
{
    return &outlines[shape];
}

static size_t area(const canvas *self)
{
    return (size_t)self->rows * (size_t)self->columns;
}

void canvas_clear(canvas *self, int rows, int columns)
{
    self->rows = rows;
    self->columns = columns;
    memset(self->cells, 0, area(self));
}

void canvas_load(canvas *self, const flipdrop_board *board)
{
    self->rows = board->rows;
    self->columns = board->columns;
    memcpy(self->cells, board->cells, area(self));
}

void canvas_store(const canvas *self, batch *cases, size_t index)
{
    memcpy(resize_board(cases, index, self->rows, self->columns), self->cells, area(self));
}

static bool covers_only(const flipdrop_board *board, int shape, int row, int column, int id)
{
    const outline *form = &outlines[shape];
    if (row < 0 || column < 0 || row + form->rows > board->rows ||
        column + form->columns > board->columns)
        return false;
    int differences = 0; /* an early exit would be mispredicted, and so slower */
    for (const flipdrop_cell *cell = form->cells; cell < form->cells + 4; cell++)
        differences |= cell_at(board, row + cell->row, column + cell->column) ^ id;
    return differences == 0;
}

bool canvas_fits(const canvas *self, int shape, int row, int column)
{
    flipdrop_board board = {self->cells, self->rows, self->columns};
    return covers_only(&board, shape, row, column, 0);
}

void canvas_paint(canvas *self, int shape, int row, int column, int id)
{
    for (int i = 0; i < 4; i++) {
        flipdrop_cell cell = outlines[shape].cells[i];
        self->cells[(row + cell.row) * self->columns + column + cell.column] = (uint8_t)id;
    }
}

void canvas_rename(canvas *self, int id, int new_id)
{
    for (size_t i = 0; i < area(self); i++)
        if (self->cells[i] == id)
            self->cells[i] = (uint8_t)new_id;
}

static int shape_of(const flipdrop_board *board, const piece *found)
{
    for (int shape = 0; found->cells == 4 && shape < VALID_SHAPES; shape++)
        if (covers_only(board, shape, found->top, found->left, found->id))
            return shape;
    return NO_SHAPE;
}

static void add_cell(piece *self, int id, int row, int column)
{
    if (self->cells++ == 0)
        *self = (piece){.id = id, .cells = 1, .top = row, .left = column, .right = column};
    self->bottom = row;
    if (column < self->left)
        self->left = column;
    if (column > self->right)
        self->right = column;
}

int list_pieces(const flipdrop_board *board, piece pieces[FLIPDROP_MAX_BLOCKS])
{
    memset(pieces, 0, FLIPDROP_MAX_BLOCKS * sizeof *pieces);
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++) {
            int id = cell_at(board, row, column);
            if (id != 0)
                add_cell(&pieces[id - 1], id, row, column);
        }
    int count = 0;
    for (int i = 0; i < FLIPDROP_MAX_BLOCKS; i++)
        if (pieces[i].cells > 0) {
            pieces[i].shape = shape_of(board, &pieces[i]);
            pieces[count++] = pieces[i];
        }
    return count;
}
