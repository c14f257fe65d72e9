/* Boards as a kind of input. */
#include "ops/blocks/blocks.h"
#include "ops/digest.h"
#include "program/program.h"

#include <stdlib.h>

size_t board_area(const flipdrop_board *board)
{
    return board->rows > 0 && board->columns > 0 ? (size_t)board->rows * (size_t)board->columns : 0;
}

uint8_t *resize_board(batch *cases, size_t index, int rows, int columns)
{
    flipdrop_board *board = &BOARDS(cases)[index];
    free((void *)board->cells);
    *board = (flipdrop_board){.rows = rows, .columns = columns};
    uint8_t *cells = allocate(board_area(board), 1);
    board->cells = cells;
    return cells;
}

static size_t cell_bytes(const void *board)
{
    return board_area(board);
}

static uint64_t digest_board(uint64_t digest, const void *value)
{
    const flipdrop_board *board = value;
    return digest_bytes(digest_word(digest, (uint64_t)board->columns), board->cells,
                        board_area(board));
}

static bool is_contest_board(const batch *cases, size_t index)
{
    const flipdrop_board *board = &BOARDS(cases)[index];
    for (size_t cell = 0; cell < board_area(board); cell++)
        if (board->cells[cell] > CONTEST_MOST_BLOCKS)
            return false;
    return board->rows == board->columns && board->rows >= CONTEST_LEAST_SIDE &&
           board->rows <= CONTEST_MOST_SIDE;
}

static const value_type board_type = {sizeof(flipdrop_board), NULL, cell_bytes, digest_board};
const input_kind valid_boards_kind = {{&board_type}, is_contest_board};
const input_kind any_boards_kind = {{&board_type}, is_contest_board};

/* The digits of the widest id or column number. */
static int cell_width(const flipdrop_board *board)
{
    int widest = board->columns;
    for (int i = 0; i < board->rows * board->columns; i++)
        if (board->cells[i] > widest)
            widest = board->cells[i];
    return 1 + (widest > 9) + (widest > 99);
}

void draw_board(FILE *out, const flipdrop_board *board)
{
    int width = cell_width(board);
    fputs("    ", out);
    for (int column = 0; column < board->columns; column++)
        fprintf(out, " %*d", width, column + 1);
    fputs("\n   +", out);
    for (int i = 0; i < board->columns * (width + 1); i++)
        fputc('-', out);
    for (int row = 0; row < board->rows; row++) {
        fprintf(out, "\n%2d |", row + 1);
        for (int column = 0; column < board->columns; column++) {
            int id = board->cells[row * board->columns + column];
            if (id)
                fprintf(out, " %*d", width, id);
            else
                fprintf(out, " %*s", width, ".");
        }
    }
    fputc('\n', out);
}
